// Joining a table's cells with the pieces of each format, as `idbench table --bare` does.

const fill = (piece, content) => piece.replace("%s", () => content);
const longest = (texts) => d3.greatest(texts, (text) => text.length) ?? "";
const placed = (pieces, cell, text) => (cell.bold ? fill(pieces.bold, text) : cell.second ? fill(pieces.second, text) : text);

function latexColumn(cells) {
  const pieces = data.formats.latex;
  const numbers = cells.filter(isNumber);
  const decimalsOf = (cell) => (cell.text.split(".")[1] ?? "").length;
  const decimals = d3.max(numbers, decimalsOf) ?? 0;
  const spread = longest(numbers.map((cell) => cell.spreadText ?? ""));
  const room = pieces.markEms * longest(numbers.map((cell) => cell.marks)).length;
  const unseen = (text) => text && fill(pieces.unseen, text);
  const signed = (text) => (pieces.signs[text[0]] ?? text[0]) + text.slice(1);
  return cells.map((cell, row) => {
    let text = isNumber(cell) ? signed(cell.text) : (cell.entry?.latex ?? data.formats.words[cell.text])[row ? "stub" : "head"];
    let marks = cell.marks && fill(pieces.marks, [...cell.marks].map((mark) => pieces.symbols[mark]).join(""));
    text = placed(pieces, cell, text);
    if (isNumber(cell)) {
      const lacking = /\d$/.test(cell.text) ? decimals - decimalsOf(cell) : 0;
      text += unseen((lacking && !decimalsOf(cell) ? "." : "") + "0".repeat(lacking));
      if (cell.spreadText) text += fill(pieces.spread, unseen("0".repeat(spread.length - cell.spreadText.length)) + signed(cell.spreadText));
      else if (spread) text += unseen(fill(pieces.spread, spread.replace(/[^.]/g, "0")));
      marks = (marks && fill(pieces.hanging, marks)) + (room ? fill(pieces.room, room.toFixed(1)) : "");
    }
    return cell.shaded ? fill(pieces.shaded, text + marks) : text + marks;
  });
}

const joined = (pieces, columns) => d3.transpose(columns).map((row) => fill(pieces.row, row.join(pieces.separator)));

function latex(table) {
  const pieces = data.formats.latex;
  const aligns = numericColumns(table).map((numeric) => (numeric ? "r" : "l")).join("");
  const shaded = table.rows.some((row) => row[0].shaded || row.at(-1).shaded);
  const lines = joined(pieces, d3.transpose(table.rows).map(latexColumn));
  const ruled = lines.map((line, row) => (row === 1 || row === lines.length - table.feet ? pieces.rule : "") + line);
  return `${fill(pieces.open, shaded ? aligns : fill(pieces.flush, aligns))}${ruled.join("")}${pieces.close}\n`;
}

function markdown(table) {
  const pieces = data.formats.markdown;
  const escaped = (text) => [...text].map((character) => pieces.escapes[character] ?? character).join("");
  const numeric = numericColumns(table);
  const columns = d3.transpose(table.rows).map((cells, column) => {
    const texts = cells.map((cell) => placed(pieces, cell, escaped(cell.text + (cell.spreadText ? ` ± ${cell.spreadText}` : ""))) + escaped(cell.marks));
    const width = Math.max(3, d3.max(texts, (text) => [...text].length));
    const padding = (text) => " ".repeat(width - [...text].length);
    const [head, ...body] = texts.map((text) => (numeric[column] ? padding(text) + text : text + padding(text)));
    return [head, "-".repeat(width - 1) + (numeric[column] ? ":" : "-"), ...body];
  });
  return joined(pieces, columns).join("");
}

function csv(table) {
  const { formulaStarts, NO_ANSWER, FAILED } = data.formats;
  const inert = (cell) => (cell.entry?.plain ?? cell.text).replace(/^./, (start) => (formulaStarts.includes(start) ? `'${start}` : start));
  const figure = (value = NaN) => (isKnown(value) ? exponential(d3.format(value && Math.abs(value) < 1e-4 ? ".9~e" : ".10~g")(value).replace("−", "-")) : "");
  const marks = (cell) => (isNumber(cell) && cell.text.startsWith(">") ? ">" : "") + cell.marks + (isNumber(cell) && cell.text === NO_ANSWER ? FAILED : "");
  const columns = d3.transpose(table.rows).flatMap(([head, ...body]) => [
    [inert(head), ...body.map((cell) => (isNumber(cell) ? figure(cell.value) : inert(cell)))],
    ...(body.some((cell) => cell.spreadText) ? [[`${inert(head)} sd`, ...body.map((cell) => figure(cell.spread))]] : []),
    ...(body.some(marks) ? [[`${inert(head)} marks`, ...body.map(marks)]] : []),
  ]);
  return `${d3.csvFormatRows(d3.transpose(columns))}\n`;
}

const FORMATS = { latex: ["LaTeX", latex], markdown: ["Markdown", markdown], csv: ["CSV", csv] };

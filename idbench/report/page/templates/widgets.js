// Elements, buttons and tables. Every text enters the page as a text node, never as markup.

const MOST_CELLS = 10000; // a browser lays out this many at once without a pause
const PRINTED_CHARACTERS = 100; // across a sheet of A4, beside the names
const byId = (id) => document.getElementById(id);
let isPrinting = false;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const button = (text, onclick) => element("button", { type: "button", onclick }, text);
const link = (text, changes) => element("a", { href: address(changes) }, text);
const paragraph = (...children) => element("p", {}, ...children);
const caption = (text) => element("p", { className: "caption" }, text);
const tools = (title, ...buttons) => element("div", { className: "tools" }, element("h2", {}, title), ...buttons);
const commandLine = (text) => element("pre", { className: "command" }, text);
const facts = (pairs) => element("dl", {}, ...pairs.filter(([, value]) => value).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));

function showDialog(title, fillIn) {
  const dialog = byId("dialog");
  byId("dialog-title").textContent = title;
  dialog.lastElementChild.replaceChildren();
  if (!dialog.open) dialog.showModal();
  fillIn(dialog.lastElementChild);
}

// Where there is no clipboard, the text is shown, selected.
function copyButton(name, textOf) {
  const label = `Copy ${name}`;
  return button(label, async ({ currentTarget }) => {
    try {
      await navigator.clipboard.writeText(textOf());
      currentTarget.textContent = "Copied";
      setTimeout(() => (currentTarget.textContent = label), 1500);
    } catch {
      showDialog(label, (body) => getSelection().selectAllChildren(body.appendChild(commandLine(textOf()))));
    }
  });
}

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function cellElement(cell, tag, className) {
  const made = document.createElement(tag);
  if (cell.bold || cell.second) made.appendChild(document.createElement(cell.bold ? "b" : "u")).textContent = cell.text;
  else made.textContent = cell.text;
  if (cell.spreadText) made.appendChild(document.createElement("small")).textContent = ` ± ${cell.spreadText}`;
  if (cell.marks) made.appendChild(document.createElement("sup")).textContent = cell.marks;
  const classes = className + (cell.shaded ? " shaded" : "") + (cell.isLong ? " long" : "");
  if (classes) made.className = classes;
  if (cell.go || tag === "th") made.setAttribute("data-action", "");
  return made;
}

function tableElement(table, rows, columns) {
  const numeric = numericColumns(table);
  const classes = columns.map((column) => (numeric[column] ? "" : "text") + (column === table.pinned ? " pinned" : ""));
  const line = (row, tag) => element("tr", {}, ...columns.map((column, i) => cellElement(row[column], tag, classes[i])));
  const [head, ...body] = rows.map((row, index) => line(row, index ? "td" : "th"));
  const feet = body.splice(body.length - table.feet);
  return element("table", { ariaLabel: table.title }, element("thead", {}, head), element("tbody", {}, ...body), element("tfoot", {}, ...feet));
}

// A wide table is printed in parts, each of which repeats the names.
function printedParts(table) {
  const widthOf = (cell, row) => (row ? cell.text.length + (cell.spreadText ? cell.spreadText.length + 3 : 0) : longest(cell.text.split(/[ -]/)).length);
  const parts = [[]];
  let used = 0;
  for (const column of d3.range(table.stubs, table.rows[0].length)) {
    const width = 2 + Math.min(30, d3.max(table.rows, (cells, row) => widthOf(cells[column], row)));
    if (used + width > PRINTED_CHARACTERS) {
      parts.push([]);
      used = 0;
    }
    used += width;
    parts.at(-1).push(column);
  }
  return parts.map((part) => element("div", { className: "scroll" }, tableElement(table, table.rows, [...d3.range(table.stubs), ...part])));
}

// Into view, and out from under the pinned names and headings.
function focusCell(cell) {
  const [table, frame] = [cell.closest("table"), cell.closest(".scroll")];
  table.querySelector("[tabindex]")?.removeAttribute("tabindex");
  cell.tabIndex = 0;
  const pinned = cell.parentNode.querySelector(".pinned");
  frame.style.scrollPaddingLeft = cell.cellIndex > pinned.cellIndex ? `${pinned.offsetWidth}px` : "0";
  frame.style.scrollPaddingTop = cell.tagName === "TD" ? `${table.tHead.offsetHeight}px` : "0";
  cell.focus({ preventScroll: true });
  if (cell.cellIndex <= pinned.cellIndex) frame.scrollLeft = 0;
  const isWider = cell.offsetWidth > frame.clientWidth - pinned.offsetWidth;
  cell.scrollIntoView({ block: "nearest", inline: isWider ? "start" : "nearest" });
}

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], PageUp: [-10, 0], PageDown: [10, 0], Home: [0, -Infinity], End: [0, Infinity] };

// A table is one stop for Tab. Arrows move within it, and Enter or Space sorts by a heading or follows a cell.
function liveTable(table) {
  const bodyRows = table.rows.length - 1 - table.feet;
  const kept = Math.min(bodyRows, Math.max(1, Math.floor(MOST_CELLS / table.rows[0].length)));
  const rows = [...table.rows.slice(0, 1 + kept), ...table.rows.slice(1 + bodyRows)];
  const made = tableElement(table, rows, d3.range(rows[0].length));
  const { sorted } = table;
  made.role = "grid";
  made.rows[0].cells[sorted ? sorted.column : table.pinned].tabIndex = 0;
  if (sorted) made.rows[0].cells[sorted.column].ariaSort = sorted.descending ? "descending" : "ascending";
  const activate = (target) => {
    const [row, column] = [target.parentNode.rowIndex, target.cellIndex];
    focusCell(target);
    if (!row) go({ [`sort-${table.kind}`]: (sorted?.column === column && !sorted.descending ? "-" : "+") + keyOf(rows[0][column]) });
    else if (rows[row][column].go) go(rows[row][column].go);
  };
  made.onclick = (event) => event.target.closest("th, td") && activate(event.target.closest("th, td"));
  made.onkeydown = (event) => {
    const within = (index, length) => Math.max(0, Math.min(length - 1, index));
    const [down, across] = STEPS[event.key] ?? [];
    if (event.altKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") activate(event.target);
    else if (down === undefined) return;
    else focusCell(made.rows[within(event.target.parentNode.rowIndex + down, rows.length)].cells[within(event.target.cellIndex + across, rows[0].length)]);
    event.preventDefault();
  };
  const rest = kept < bodyRows && caption(`The first ${kept.toLocaleString("en")} of ${counted(bodyRows, "row")}. Choose fewer to see the others.`);
  return [element("div", { className: "scroll", tabIndex: -1 }, made), rest]; // or Firefox would stop at the frame too
}

// `choice` is given for the tables that `idbench table` prints too.
function tableSection(built, state, choice) {
  if (!built) return null;
  const order = state[`sort-${built.kind}`] ?? "";
  const table = arranged(built, order.slice(1), order.startsWith("-"));
  const used = new Set(table.rows.flatMap((row) => row.flatMap((cell) => [...cell.marks])));
  const notes = Object.entries(data.formats.notes).filter(([mark]) => used.has(mark));
  const options = ["--kind", table.kind, ...(choice?.metric && table.kind !== "scores" ? ["--metric", choice.metric] : [])];
  if (table.sorted) options.push("--sort", table.sorted.key, ...(table.sorted.descending ? ["--descending"] : []));
  const copies = choice
    ? [...Object.values(FORMATS).map(([name, write]) => copyButton(name, () => write(table))), copyButton("command", () => commandFor(choice, options))]
    : [copyButton("CSV", () => csv(table))];
  const text = [table.description, ...notes.map((note) => note.join(" "))].join(" ");
  return element("section", { id: table.kind }, tools(table.title, ...copies), ...(isPrinting ? printedParts(table) : liveTable(table)), caption(text));
}

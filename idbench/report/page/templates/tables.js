// The tables of a choice, as rows of cells like those of idbench.report.table_model.

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const exponential = (text) => text.replace(/e([+-])(\d)$/, "e$10$2");

function decimal(value, digits) {
  const { ABSENT, WILDEST, NUDGE, LONGEST_NUMBER } = data.formats;
  if (!isKnown(value)) return ABSENT;
  if (value > WILDEST) return `>${WILDEST.toExponential(0)}`;
  if (Math.abs(value) >= LONGEST_NUMBER) return exponential((value * NUDGE).toExponential(0));
  return (value * NUDGE).toFixed(digits).replace(/^-(?=[0.]*$)/, "");
}

const word = (text) => ({ text, marks: "" });
const number = (value, digits = 0) => ({ text: decimal(value, digits), value, marks: "" });
const isNumber = (cell) => cell.value !== undefined;
const numericColumns = (table) => table.rows[0].map((_, column) => table.rows.some((row) => isNumber(row[column])));

function estimatorCell(grid, row) {
  const entry = grid.estimators[row];
  const marks = grid.whole[row] ? data.formats.WHOLE : "";
  return { text: entry.text, entry, marks, go: { view: "estimator", a: entry.label } };
}

const datasetCell = (one) => ({
  text: one.set.text,
  entry: one.set,
  marks: one.beyond ? data.formats.BEYOND : "",
  go: { view: "dataset", set: one.set.label },
});

const truthCell = ({ truthCell: cell }) => ({ ...word(cell.text), value: cell.isNumber ? (cell.value ?? NaN) : undefined });

function withPlaces(cells, losses) {
  const { FAILED, IMPORTED } = data.formats;
  if (cells.length < 2 || cells.some((cell) => cell.marks.includes(IMPORTED))) return cells;
  const rivals = d3.range(cells.length).filter((i) => !cells[i].marks.includes(FAILED) && losses[i] < Infinity);
  const [best, second] = new Set(d3.sort(rivals, (i) => losses[i]).map((i) => cells[i].text));
  const hasSecond = rivals.length > 2 && rivals.filter((i) => cells[i].text === best).length === 1;
  for (const i of rivals) Object.assign(cells[i], { bold: cells[i].text === best, second: hasSecond && cells[i].text === second });
  return cells;
}

const rankedNumbers = (values, digits) => withPlaces(values.map((value) => number(value, digits)), values);
const lossOf = (metric, value) => (metric.best === "least" ? Math.abs(value) : metric.best === "most" ? -value : NaN);

function marksOf(metric, counts) {
  const { FAILED, PARTIAL, IMPORTED } = data.formats;
  const mark = (sign, key) => (counts.some((count) => count[key]) ? sign : "");
  return (metric.name === "failures" ? "" : mark(FAILED, "failed")) + mark(PARTIAL, "missing") + (metric.name === "time" ? mark(IMPORTED, "imported") : "");
}

function meanCells(grid, metric, cases, summary = (row) => overall(grid, metric, row, cases)) {
  const counts = grid.counts.map((own) => cases.map((one) => own[one.place]));
  const cells = counts.map((own, row) => ({ ...number(summary(row) * metric.scale, metric.digits), marks: marksOf(metric, own) }));
  return withPlaces(cells, cells.map((cell, row) => (counts[row].every((count) => count.asked) ? lossOf(metric, cell.value) : NaN)));
}

function caseCell(grid, metric, row, one) {
  const { ABSENT, PARTIAL, NO_ANSWER } = data.formats;
  const [{ index }, count] = [grid.estimators[row], grid.counts[row][one.place]];
  const [value, spread] = [metric.values[index][one.index] * metric.scale, metric.spreads[index][one.index] * metric.scale];
  const go = { cell: `${index}.${one.index}` };
  if (!count.asked) return { text: ABSENT, value, marks: PARTIAL };
  if (!count.ok && !isKnown(value)) return { text: NO_ANSWER, value, marks: "", go };
  const spreadText = isKnown(spread) ? decimal(spread, metric.digits) : "";
  return { text: decimal(value, metric.digits), value, spread, spreadText, marks: marksOf(metric, [count]), go };
}

function caseCells(grid, metric, one) {
  const cells = grid.estimators.map((_, row) => caseCell(grid, metric, row, one));
  const distance = (row) => data.metrics.mpe.values[grid.estimators[row].index][one.index];
  return withPlaces(cells, cells.map((cell, row) => (metric.name === "estimate" ? distance(row) : lossOf(metric, cell.value))));
}

// The columns that hold anything, after the estimators' names, in the order of the leaderboard.
function byEstimator(grid, columns) {
  const kept = columns.filter(([, cells]) => cells.some((cell) => cell.text !== data.formats.ABSENT));
  const body = grid.board.map(({ row }) => [estimatorCell(grid, row), ...kept.map(([, cells]) => cells[row])]);
  return [["Estimator", ...kept.map(([heading]) => heading)].map(word), ...body];
}

const setsIn = (cases) => counted(new Set(cases.map((one) => one.block)).size, "data set");

function leaderboardTable(grid, metric) {
  const { scored } = grid;
  if (!scored.length) return null;
  const inOrder = d3.sort(grid.board, (entry) => entry.row);
  const counts = grid.counts.map((own) => scored.map((one) => own[one.place]));
  const columns = [];
  if (metric.name !== grid.basis || inOrder.some(({ row, place }) => place && counts[row].some((c) => c.failed || c.missing))) {
    columns.push(["Score (%)", rankedNumbers(inOrder.map(({ score, place }) => (place ? 100 * score : NaN)), data.metrics[grid.basis].digits)]);
  }
  columns.push([metric.heading, meanCells(grid, metric, scored)]);
  const ends = grid.estimators.map(({ index }) => interval(grid, (one) => metric.values[index][one.index] ** metric.power));
  ["Low", "High"].forEach((heading, side) =>
    columns.push([heading, ends.map((own) => number(own[side] ** (1 / metric.power) * metric.scale, metric.digits))]),
  );
  columns.push(["Median", meanCells(grid, metric, scored, (row) => d3.median(valuesOf(grid, metric, row, scored)) ?? NaN)]);
  const [within, beyond] = [false, true].map((side) => scored.filter((one) => one.beyond === side));
  if (within.length && beyond.length) columns.push(["Within", meanCells(grid, metric, within)], ["Beyond", meanCells(grid, metric, beyond)]);
  if (grid.estimators.length > 1) columns.push(["Mean rank", rankedNumbers(meanRanks(grid), 1)]);
  const failures = counts.map((own) => d3.sum(own, (count) => count.failed));
  if (failures.some(Boolean)) columns.push(["Failed cells", failures.map((count) => number(count))]);
  if (metric.name !== "time") columns.push([data.metrics.time.heading, meanCells(grid, data.metrics.time, scored)]);
  const places = [word("#"), ...grid.board.map(({ place }) => number(place))];
  const rows = byEstimator(grid, columns).map((row, index) => [places[index], ...row]);
  const legend = [...data.legend, [["Score (%)"], data.scoreLegend[grid.basis]]];
  const sentences = [
    `${metric.title} is the ${metric.meaning}, over ${setsIn(scored)}.`,
    ...legend.filter(([headings]) => rows[0].some((cell) => headings.includes(cell.text))).map(([, text]) => text),
    grid.board.some((entry) => entry.absent) ? data.unplaced[grid.basis === "pointwise"] : "",
  ];
  return { kind: "leaderboard", title: "Leaderboard", description: sentences.join(" "), rows, stubs: 2, pinned: 1 };
}

function caseStubs(grid, cases) {
  const rows = [["Data set", "d", "D", "N"].map(word), ...cases.map((one) => [datasetCell(one), truthCell(one), number(one.ambient ?? NaN), number(one.n)])];
  return grid.cases.some((one) => one.n !== grid.cases[0].n) ? rows : rows.map((row) => row.slice(0, -1));
}

function datasetsTable(grid, metric) {
  const known = grid.cases.filter((one) => grid.estimators.some(({ index }) => isKnown(metric.values[index][one.index])));
  const shown = metric.isLocal && known.length ? known : grid.cases;
  const stubs = caseStubs(grid, shown);
  const values = [grid.estimators.map((_, row) => estimatorCell(grid, row)), ...shown.map((one) => caseCells(grid, metric, one))];
  const isEstimate = metric.name === "estimate";
  const over = [...d3.intersection(isEstimate ? grid.scored : casesFor(grid, metric), shown)];
  const means = !over.length ? [] : isEstimate ? [data.metrics.error, data.metrics.mpe] : [metric];
  const feet = means.map((one) => [word(isEstimate ? one.heading : "Mean"), ...stubs[0].slice(1).map(() => word("")), ...meanCells(grid, one, over)]);
  return {
    kind: "datasets",
    title: isEstimate ? "Estimates" : `${metric.title} by data set`,
    description:
      `Each entry is the ${metric.meaning}, and leads to its seeds; d is the true dimension and D the ambient dimension.` +
      (feet.length ? ` The foot covers ${setsIn(over)}.` : ""),
    rows: [...stubs.map((stub, index) => [...stub, ...values[index]]), ...feet],
    stubs: stubs[0].length,
    feet: feet.length,
  };
}

function splitTable(grid, metric, kind, title, parts, headingOf) {
  if (!parts.length) return null;
  const rows = byEstimator(grid, parts.map((cases) => [headingOf(cases[0]), meanCells(grid, metric, cases)]));
  return { kind, title: `${metric.title} ${title}`, description: `Each entry is the ${metric.meaning}.`, rows };
}

const groupsTable = (grid, metric) => splitTable(grid, metric, "groups", "by group", groups(grid), (one) => one.set.group);
const sizeTable = (grid, metric) => splitTable(grid, metric, "mean-by-size", "against the number of points N", sweep(grid, "n"), (one) => one.levels.n);
const noiseTable = (grid, metric) => splitTable(grid, metric, "noise", "against the level of noise η", sweep(grid, "noise"), (one) => one.levels.noise);

function scoresTable(grid) {
  const metrics = Object.values(data.metrics).filter((metric) => metric.name !== "estimate");
  const rows = byEstimator(grid, metrics.map((metric) => [metric.heading, meanCells(grid, metric, casesFor(grid, metric))]));
  const legend = metrics.filter((metric) => rows[0].some((cell) => cell.text === metric.heading));
  return { kind: "scores", title: "All scores", description: legend.map((metric) => `${metric.title}: ${metric.meaning}.`).join(" "), rows };
}

const keyOf = (heading) => heading.entry?.label ?? heading.text;

// Sorted by a column, if there is one of that key, and with the author's own methods set off.
function arranged(table, key, descending) {
  const { stubs = 1, feet = 0 } = table;
  const [head, ...rest] = table.rows;
  const column = key ? head.findIndex((cell) => keyOf(cell) === key) : -1;
  const body = rest.slice(0, rest.length - feet);
  if (column >= 0) {
    const sign = descending ? -1 : 1;
    const byNumber = (a, b) => ascending(...[a, b].map((row) => Number((sign * row[column].value).toPrecision(12))));
    const byText = (a, b) => sign * d3.ascending(...[a, b].map((row) => row[column].text.toLowerCase()));
    body.sort(numericColumns(table)[column] ? byNumber : byText);
  }
  const rows = [head, ...body, ...rest.slice(body.length)].map((row, index) => {
    const isOwn = index > 0 && row.slice(0, stubs).some((cell) => cell.entry?.highlighted);
    return row.map((cell, i) => (isOwn || head[i].entry?.highlighted ? { ...cell, shaded: true, bold: cell.bold || cell.entry?.highlighted } : cell));
  });
  return { pinned: 0, ...table, rows, stubs, feet, sorted: column >= 0 && { column, key, descending } };
}

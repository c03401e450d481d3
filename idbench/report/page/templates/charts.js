// The figures of a choice, drawn with Observable Plot. Each is a function from a width in pixels to Plot's options.

const FONT = 12;
const ROW = 20; // pixels
const PRINTED_WIDTH = 700;
const MOST_COLORED = 10;
const FURTHEST = 1e6; // a wilder value is drawn on the edge
const GUIDE = "#8b93a1";

function drawn(options, width) {
  const style = { fontSize: `${FONT}px`, fontFamily: "system-ui, sans-serif", background: "white", color: "#1d2330" };
  const plot = Plot.plot({ width, style, marginTop: 30, marginBottom: 42, marginLeft: 52, ...options(width) });
  plot.onclick = () => plot.value?.go && go(plot.value.go);
  return element("div", { className: "chart" }, plot);
}

const svgOf = (chart) => new Blob([new XMLSerializer().serializeToString(chart.firstChild)], { type: "image/svg+xml" });

async function pngOf(chart) {
  const image = element("img", { src: URL.createObjectURL(svgOf(chart)) });
  await image.decode();
  const canvas = element("canvas", { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

let viewWidth;

function figureSection(id, title, text, options) {
  const chart = drawn(options, isPrinting ? PRINTED_WIDTH : Math.min(viewWidth, 1000));
  const enlarge = () =>
    showDialog(title, (body) => body.append(element("div", { className: "scroll" }, drawn(options, Math.max(body.clientWidth - 20, 800)))));
  const buttons = [
    button("Enlarge", enlarge),
    button("Save SVG", () => save(svgOf(chart), `${id}.svg`)),
    button("Save PNG", async () => save(await pngOf(chart), `${id}.png`)),
  ];
  chart.lastChild.style.maxWidth = isPrinting ? "100%" : "none";
  return element("figure", { id }, tools(title, ...buttons), chart, element("figcaption", {}, text));
}

// A scale from 0, which turns logarithmic above `unit` where a few large values would crowd the rest.
function scaleFor(values, label, unit, pixels) {
  const [least, most] = d3.extent([0, ...values]).map((end) => Math.max(-FURTHEST, Math.min(FURTHEST, end)));
  const common = { label, labelArrow: "none", labelAnchor: "center", clamp: true, grid: true, inset: 7, tickFormat: d3.format(",~g") };
  const domain = [least, most > least ? most : least + unit];
  const largest = Math.max(most, -least);
  if (largest <= 20 * unit || largest <= 4 * d3.median(values, Math.abs)) return { ...common, domain };
  const decades = d3.range(Math.ceil(Math.log10(largest / unit)) + 1).map((power) => unit * 10 ** power);
  const every = Math.ceil((decades.length * (least < 0 ? 2 : 1) * 55) / pixels);
  const steps = decades.length * (least < 0 ? 220 : 110) < pixels ? decades.flatMap((tick) => [tick, 3 * tick]) : decades.filter((_, i) => i % every === 0);
  const ticks = [...steps.map((tick) => -tick), 0, ...steps].filter((tick) => least <= tick && tick <= most);
  return { ...common, type: "symlog", constant: unit, domain, ticks };
}

const metricScale = (metric, values, pixels) => scaleFor(values, metric.heading, metric.name === "time" ? 1e-3 : metric.name === "log-ratio" ? 0.01 : 1, pixels);

// What a point tells: its data set, its score and the answer for each seed.
function told(grid, metric, row, one) {
  const { index, text } = grid.estimators[row];
  const { status, estimate, seeds } = data.cells;
  const asked = one.samples.filter((sample) => isKnown(status[index][sample]));
  const answers = asked.slice(0, 6).map((s) => `seed ${seeds[s]}: ${status[index][s] ? data.statuses[status[index][s]] : decimal(estimate[index][s], 2)}`);
  const more = asked.length > answers.length ? [`and ${counted(asked.length - answers.length, "more seed")}`] : [];
  const score = `${metric.heading}: ${caseCell(grid, metric, row, one).text}`;
  return [text, `${one.set.text}, N = ${one.n.toLocaleString("en")}`, `d = ${one.truthCell.text}`, score, ...answers, ...more].join("\n");
}

function pointsOf(grid, metric, rows, cases) {
  const points = rows.flatMap((row) => {
    const { index, color } = grid.estimators[row];
    return cases.map((one) => ({ row, one, color, value: metric.values[index][one.index] * metric.scale, go: { cell: `${index}.${one.index}` } }));
  });
  return points.filter((point) => isKnown(point.value));
}

// Plot's tip for the nearest point. Its text is made only when it is shown, since a figure may have thousands.
const tip = (points, place, textOf) =>
  Plot.tip(points, Plot.pointer({ ...place, title: points.map((point) => ({ toString: () => textOf(point) })), format: { title: String }, lineWidth: 30 }));

function namesAxis(names, width) {
  const marginLeft = Math.min(0.45 * width, 30 + 0.6 * FONT * longest(names).length);
  const lineWidth = (0.45 * width - 12) / FONT / 1.1;
  const axis = Plot.axisY({ tickSize: 0, label: null, tickFormat: (place) => names[place], lineWidth, textOverflow: "ellipsis-middle" });
  return { marginLeft, axis, y: { type: "point", domain: d3.range(names.length), grid: true }, height: 75 + ROW * names.length };
}

function scoresFigure(grid, metric) {
  const rows = grid.board.map(({ row }) => row);
  const cases = casesFor(grid, metric);
  const points = pointsOf(grid, metric, rows, cases);
  if (!points.length) return null;
  const places = new Map(rows.map((row, place) => [row, place]));
  const means = rows.map((row) => ({ row, value: overall(grid, metric, row, cases) * metric.scale }));
  const at = { x: "value", y: (point) => places.get(point.row) };
  const text = "A point is one data set at one N, and leads to its seeds. A bar is the mean. The order is the leaderboard's.";
  return figureSection("scores-figure", `${metric.title} on each data set`, text, (width) => {
    const { axis, ...frame } = namesAxis(rows.map((row) => grid.estimators[row].text), width);
    const x = { ...metricScale(metric, points.map((point) => point.value), width - frame.marginLeft), axis: "both" };
    const marks = [
      Plot.dot(points, { ...at, fill: "color", fillOpacity: 0.6, r: 3.5 }),
      Plot.dot(means, { ...at, stroke: "currentColor", strokeWidth: 2.5, symbol: { draw: (path) => (path.moveTo(0, -8), path.lineTo(0, 8)) } }),
      tip(points, at, ({ row, one }) => told(grid, metric, row, one)),
    ];
    return { ...frame, height: frame.height + 12, marginTop: 42, x, marks: [axis, ...marks] };
  });
}

const logScale = (label) => ({ type: "log", label, labelArrow: "none", labelAnchor: "center", grid: true, inset: 14, tickFormat: ",~g" });

function timeFigure(grid, metric) {
  const cases = casesFor(grid, data.metrics.time);
  const all = grid.board.filter(({ absent }) => !absent).map(({ row }) => ({
    ...grid.estimators[row],
    x: Math.max(overall(grid, data.metrics.time, row, cases), 1e-5),
    y: overall(grid, metric, row, cases) * metric.scale,
    isForeign: cases.some((one) => grid.counts[row][one.place].imported),
    go: estimatorCell(grid, row).go,
  }));
  const points = all.filter(({ x, y }) => isKnown(x + y));
  if (points.length < 2 || metric.name === "time") return null;
  const text = `Means over ${setsIn(cases)}. A point leads to its estimator.${points.some((point) => point.isForeign) ? " An open one was timed on another machine." : ""}`;
  const [at, middle] = [{ x: "x", y: "y" }, Math.sqrt(d3.min(points, (p) => p.x) * d3.max(points, (p) => p.x))];
  const named = points.slice(0, points.length > 15 ? 3 : 15);
  return figureSection("time-figure", `${metric.title} against time`, text, (width) => ({
    height: Math.max(320, width / 2),
    marginLeft: 64,
    x: { ...logScale("Time for one estimate (s)"), ticks: width / 130 },
    y: metricScale(metric, points.map((point) => point.y), 500),
    marks: [
      Plot.dot(points, { ...at, stroke: "color", fill: (point) => (point.isForeign ? "white" : point.color), r: 5 }),
      ...[1, -1].map((side) => Plot.text(named.filter(({ x }) => x <= middle === side > 0), { ...at, text: "text", dx: 9 * side, textAnchor: side > 0 ? "start" : "end" })),
      tip(points, at, (point) => `${point.text}\n${metric.heading}: ${decimal(point.y, metric.digits)}\n${decimal(point.x, 4)} s`),
    ],
  }));
}

function trendFigure(grid, metric, key, label) {
  const levels = sweep(grid, key);
  const points = grid.board.flatMap(({ row }, place) =>
    levels.map((cases) => ({ ...grid.estimators[row], place, cases, x: cases[0][key], y: overall(grid, metric, row, cases) * metric.scale })),
  );
  if (!points.some((point) => isKnown(point.y))) return null;
  const named = grid.board.slice(0, MOST_COLORED).map(({ row }) => grid.estimators[row]);
  const [at, color] = [{ x: "x", y: "y" }, (point) => (point.place < MOST_COLORED ? point.color : "#d5d9e0")];
  const text = `Means over the same ${setsIn(levels[0])}.${grid.estimators.length > MOST_COLORED ? ` Those after the best ${MOST_COLORED} are gray.` : ""}`;
  return figureSection(`${key}-figure`, `${metric.title} against the ${label[0].toLowerCase()}${label.slice(1)}`, text, (width) => {
    const columns = Math.max(1, Math.floor((width - 64) / (30 + 0.58 * FONT * longest(named.map((one) => one.text)).length)));
    const keyHeight = 17 * Math.ceil(named.length / columns);
    const legend = named.flatMap((one, i) => {
      const place = { frameAnchor: "top-left", dx: (i % columns) * ((width - 64) / columns), dy: 17 * Math.floor(i / columns) - keyHeight - 8 };
      return [Plot.text(["●"], { ...place, fill: one.color }), Plot.text([one.text], { ...place, dx: place.dx + 15 })];
    });
    return {
      height: keyHeight + Math.max(300, width / 2),
      marginTop: keyHeight + 16,
      marginLeft: 64,
      x: { ...logScale(label), type: key === "n" ? "log" : "linear", ticks: levels.map((cases) => cases[0][key]), tickFormat: d3.format(",~g") },
      y: metricScale(metric, points.map((point) => point.y).filter(isKnown), 500),
      marks: [
        Plot.line(points.toReversed(), { ...at, z: "index", stroke: color, marker: "dot" }),
        ...legend,
        tip(points, at, (point) => `${point.text}\n${point.cases[0].levels[key]}\n${metric.heading}: ${decimal(point.y, metric.digits)}`),
      ],
    };
  });
}

// Points about the diagonal, on a square with one scale.
function diagonalFigure(id, title, text, points, [xLabel, yLabel], textOf, extra = []) {
  if (!points.length) return null;
  return figureSection(id, title, text, (room) => {
    const width = Math.round(room > 600 ? 0.65 * room : room);
    const scale = scaleFor(points.flatMap(({ x, y }) => [x, y]), "", 1, width - 80);
    const marks = [
      Plot.line(scale.domain.map((end) => [end, end]), { stroke: GUIDE }),
      ...extra,
      Plot.dot(points, { x: "x", y: "y", fill: "color", fillOpacity: 0.7, r: 4.5 }),
      tip(points, { x: "x", y: "y" }, textOf),
    ];
    return { width, height: width - 15, marginLeft: 64, x: { ...scale, label: xLabel }, y: { ...scale, label: yLabel }, marks };
  });
}

function estimatesFigure(grid, row) {
  const known = grid.cases.filter((one) => one.truth !== null);
  const points = pointsOf(grid, data.metrics.estimate, [row], known).map((point) => ({ ...point, x: point.one.truth, y: point.value }));
  const limits = Plot.ruleX(new Set(known.map((one) => one.limit)), { stroke: GUIDE, strokeDasharray: "2 3" });
  const text = "The line is the truth, and a dotted one the limit 2·log₁₀ N. A point leads to its seeds.";
  const textOf = ({ one }) => told(grid, data.metrics.error, row, one);
  return diagonalFigure("estimates-figure", "Estimate against truth", text, points, ["True dimension", "Estimate"], textOf, [limits]);
}

function answersFigure(grid, cases) {
  const rows = grid.board.map(({ row }) => row);
  const points = pointsOf(grid, data.metrics.estimate, rows, cases);
  if (!points.length) return null;
  const truths = cases.flatMap((one) => [one.truth_low, one.truth_high]).filter((end) => end !== null);
  const at = { x: "value", y: (point) => rows.indexOf(point.row) };
  const text = `A point is the mean over seeds at one N.${truths.length ? " The line is the truth, or two bound its range." : ""}`;
  return figureSection("answers-figure", "Estimates", text, (width) => {
    const { axis, ...frame } = namesAxis(rows.map((row) => grid.estimators[row].text), width);
    const marks = [
      Plot.ruleX(new Set(truths), { stroke: "currentColor" }),
      Plot.dot(points, { ...at, fill: "color", r: 4.5 }),
      tip(points, at, ({ row, one }) => told(grid, data.metrics.error, row, one)),
    ];
    return { ...frame, x: scaleFor([...truths, ...points.map((point) => point.value)], "Estimate", 1, width - frame.marginLeft), marks: [axis, ...marks] };
  });
}

function previewFigure(set) {
  if (!set.preview) return caption("These results hold no picture of this set.");
  const values = unpacked(Float32Array, set.preview);
  const points = d3.range(values.length / 2).map((i) => [values[2 * i], values[2 * i + 1]]);
  const [x, y] = [0, 1].map((axis) => d3.extent(points, (point) => point[axis]));
  const half = Math.max(x[1] - x[0], y[1] - y[0]) / 2 || 1;
  const scale = (ends) => ({ axis: null, inset: 8, domain: [d3.mean(ends) - half, d3.mean(ends) + half] });
  return figureSection("preview", "Picture", `${counted(points.length, "point")} of one sample, in its first two principal components.`, (room) => {
    const width = Math.round(room > 600 ? 0.4 * room : room);
    const margins = { marginTop: 1, marginRight: 1, marginBottom: 1, marginLeft: 1 };
    return { width, height: width, ...margins, x: scale(x), y: scale(y), marks: [Plot.frame({ stroke: GUIDE }), Plot.dot(points, { r: 2, fill: "#0173b2", fillOpacity: 0.7 })] };
  });
}

// The stored data, and the choice of a part of it, which lives in the address.

let data;

const bytesOf = (base64) => {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
};

// An array in which nothing is known is not stored.
const unpacked = (Type, base64, length) => (base64 ? new Type(bytesOf(base64).buffer) : new Type(length).fill(NaN));

async function loadData() {
  const packed = new Blob([bytesOf(document.getElementById("stored").textContent)]);
  data = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const { estimators, datasets, cases, metrics, cells } = data;
  const byRow = (Type, base64, width) => {
    const all = unpacked(Type, base64, estimators.length * width);
    return estimators.map((_, row) => all.subarray(row * width, (row + 1) * width));
  };
  for (const metric of Object.values(metrics)) {
    metric.exists = metric.values !== null;
    for (const key of ["values", "spreads"]) metric[key] = byRow(Float64Array, metric[key], cases.length);
  }
  for (const [Type, arrays] of [[Float32Array, cells.singles], [Float64Array, cells.doubles]]) {
    for (const [name, base64] of Object.entries(arrays)) cells[name] = byRow(Type, base64, cells.caseOf.length);
  }
  for (const key of ["p", "ownP", "roundedP"]) data[key] = byRow(Float64Array, data[key], estimators.length);
  for (const entries of [estimators, datasets, cases]) entries.forEach((entry, index) => (entry.index = index));
  for (const set of datasets) set.cases = [];
  for (const one of cases) Object.assign(one, { samples: [], set: datasets[one.dataset] }).set.cases.push(one);
  cells.caseOf.forEach((index, sample) => cases[index].samples.push(sample));
}

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// The address of the present view, with some changes.
function address(changes) {
  const entries = Object.entries({ ...readAddress(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`;
}

// Words are parted by spaces, or by a comma before a space. One with a space in it is written as in JSON.
const wordsOf = (query = "") =>
  (query.match(/-?"(?:[^"\\]|\\.)*"|\S+/g) ?? []).map((word) => word.replace(/,$/, "")).filter((word) => word.replace(/^-$/, ""));
const asWord = (text) => (/^[-"]|\s|,$/.test(text) ? JSON.stringify(text) : text);

function unquoted(word) {
  try {
    return word.startsWith('"') ? JSON.parse(word) : word;
  } catch {
    return word;
  }
}

// A whole name, as on the command line. Only if there is none, any name that holds the word.
function standingFor(entries, typed) {
  const word = typed.toLowerCase();
  const tests = [
    (entry) => [entry.name, entry.family].includes(typed),
    (entry) => [entry.spec, entry.label].includes(typed),
    () => word === "all",
    (entry) => [entry.name, entry.family, entry.label, entry.text].some((text) => text.toLowerCase() === word),
    (entry) => [entry.label, entry.text].some((text) => text.toLowerCase().includes(word)),
  ];
  return tests.map((test) => entries.filter(test)).find((found) => found.length) ?? [];
}

// The entries that a query keeps, in its order, and its words that mean none. A minus sign takes away.
function chosenBy(entries, query) {
  const words = wordsOf(query);
  const kept = new Set(words.length && !words[0].startsWith("-") ? [] : entries);
  const unknown = words.filter((word) => {
    const isLeftOut = word.startsWith("-");
    const found = standingFor(entries, unquoted(word.slice(isLeftOut)));
    for (const entry of found) kept[isLeftOut ? "delete" : "add"](entry);
    return !found.length;
  });
  return { entries: [...kept], unknown };
}

function choiceOf(state) {
  const [estimators, datasets] = [chosenBy(data.estimators, state.e), chosenBy(data.datasets, state.d)];
  const n = data.cases.some((one) => one.n === Number(state.n)) ? Number(state.n) : null;
  return {
    estimators: estimators.entries,
    datasets: datasets.entries,
    n,
    metric: Object.hasOwn(data.metrics, state.metric ?? "") ? state.metric : null,
    isWhole: !n && estimators.entries.length === data.estimators.length && datasets.entries.length === data.datasets.length,
    trouble: [
      ...estimators.unknown.map((word) => `No estimator is called “${word}”.`),
      ...datasets.unknown.map((word) => `No data set is called “${word}”.`),
    ],
  };
}

// The command that prints a table of a choice, when run in the run's folder.
function commandFor(choice, options) {
  const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`);
  const listed = (flag, chosen, all) =>
    chosen.length === all.length && chosen.every((entry, index) => entry === all[index]) ? [] : chosen.flatMap((entry) => [flag, entry.spec]);
  const words = [
    ...["idbench", "table", ".", ...(data.allStored ? ["--all-stored"] : []), ...options],
    ...listed("-e", choice.estimators, data.estimators),
    ...listed("-d", choice.datasets, data.datasets),
    ...(choice.n ? ["--n", `${choice.n}`] : []),
  ];
  return words.map(quoted).join(" ");
}

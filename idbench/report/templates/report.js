"use strict";

// The tables' LaTeX and the cells' seeds, which the page holds as gzipped JSON.
const stored = (() => {
  const bytes = Uint8Array.from(atob(document.getElementById("stored").textContent), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
})();

const names = new Intl.Collator("en", { numeric: true });

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const rows = [...body.rows].map((row) => {
    const text = row.cells[heading.cellIndex].textContent;
    const isNumber = !heading.classList.contains("text");
    const value = isNumber ? parseFloat(text.replace(/^[≥<]/, "")) - (text.startsWith("<") ? 1e-9 : 0) : NaN;
    return { row, text, value };
  });
  // A cell without a number comes last, whichever the direction.
  rows.sort((a, b) => isNaN(a.value) - isNaN(b.value) || sign * (a.value - b.value || names.compare(a.text, b.text)));
  for (const { row } of rows) body.append(row);
}

// Each word keeps the rows that hold it or, if only headings do, those columns.
function filter(table, query) {
  const holds = (cell, word) => cell.textContent.toLowerCase().includes(word);
  const headings = [...table.tHead.rows[0].cells];
  const stubs = Number(table.closest("section").dataset.stubs);
  const rows = [...table.tBodies[0].rows];
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const inRow = (row, word) => [...row.cells].some((cell) => cell.classList.contains("text") && holds(cell, word));
  const forColumns = words.filter(
    (word) => !rows.some((row) => inRow(row, word)) && headings.slice(stubs).some((cell) => holds(cell, word)),
  );
  for (const row of rows) row.hidden = !words.every((word) => forColumns.includes(word) || inRow(row, word));
  headings.forEach((heading, index) => {
    const hidden = index >= stubs && forColumns.length > 0 && !forColumns.some((word) => holds(heading, word));
    if (hidden !== heading.hidden) for (const row of table.rows) row.cells[index].hidden = hidden;
  });
}

async function copyLatex(button) {
  const name = button.closest("section").id;
  try {
    await navigator.clipboard.writeText((await stored).latex[name]);
    button.textContent = "Copied";
  } catch {
    button.textContent = `No clipboard here: see tables/${name}.tex`;
  }
  setTimeout(() => (button.textContent = "Copy LaTeX"), 3000);
}

async function showSeeds(cell) {
  const { estimators, cases, texts, cells } = await stored;
  const [row, place] = cell.dataset.cell.split(" ").map(Number);
  const dialog = document.getElementById("seeds");
  const body = dialog.querySelector("tbody");
  dialog.querySelector("h3").textContent = `${estimators[row]} on ${cases[place]}`;
  body.replaceChildren();
  cells.row.forEach((own, i) => {
    if (own !== row || cells.case[i] !== place) return;
    const interval = cells.low[i] && `${cells.low[i]} to ${cells.high[i]}`;
    const message = [texts[cells.message[i]], texts[cells.traceback[i]]].filter(Boolean).join("\n\n");
    const line = body.insertRow();
    [cells.seed[i], cells.estimate[i], interval, cells.seconds[i], texts[cells.status[i]], message].forEach((text, j) =>
      Object.assign(line.insertCell(), { textContent: text, className: dialog.querySelectorAll("th")[j].className }),
    );
  });
  dialog.showModal();
}

for (const section of document.querySelectorAll("section[data-stubs]")) {
  const table = section.querySelector("table");
  const activate = (event) => {
    const cell = event.target.closest("th, [data-cell]");
    if (cell) (cell.tagName === "TH" ? sortBy : showSeeds)(cell);
  };
  for (const cell of table.querySelectorAll("th, [data-cell]")) cell.tabIndex = 0;
  table.addEventListener("click", activate);
  table.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // or the same key would press the dialog's Close button
    activate(event);
  });
  section.querySelector("input").addEventListener("input", (event) => filter(table, event.target.value));
  section.querySelector("button").addEventListener("click", (event) => copyLatex(event.target));
}

// The controls, and drawing the page again whenever the address changes.

const LISTS = { e: "estimators", d: "datasets" };
const PRINTED = ["overview", "datasets", "trends", "failures", "tests"];
let drawnFor;

function go(changes, replace = false) {
  history[replace ? "replaceState" : "pushState"](null, "", address(changes));
  render();
}

// A box for each family and each entry. Ticking one types its name.
function fillList(key) {
  const box = (text, spec, className) => {
    const input = element("input", { type: "checkbox", value: asWord(spec) });
    input.onchange = () => {
      const others = wordsOf(byId(key).value).filter((word) => word !== input.value);
      go({ [key]: [...others, ...(input.checked ? [input.value] : [])].join(" ") });
    };
    return element("label", { className }, input, ` ${text}`);
  };
  const boxes = d3.groups(data[LISTS[key]], (entry) => entry.family).flatMap(([family, entries]) => [
    ...(family ? [box(entries[0].group, family, "group")] : []),
    ...entries.map((entry) => box(entry.text, entry.spec, "")),
  ]);
  byId(`${key}-list`).lastElementChild.replaceChildren(...boxes);
}

function setUpControls() {
  const option = (value, text) => element("option", { value }, text);
  const sizes = d3.sort(new Set(data.cases.map((one) => one.n)));
  byId("n").append(option("", sizes.length > 1 ? "All" : sizes[0].toLocaleString("en")));
  if (sizes.length > 1) byId("n").append(...sizes.map((n) => option(n, n.toLocaleString("en"))));
  byId("metric").append(...Object.values(data.metrics).filter((metric) => metric.exists).map((metric) => option(metric.name, metric.heading)));
  for (const key of ["n", "metric"]) byId(key).onchange = () => go({ [key]: byId(key).value });
  for (const key of Object.keys(LISTS)) {
    let typedAt = null; // one step in the history for a word, not one for each letter
    byId(key).oninput = () => {
      go({ [key]: byId(key).value }, typedAt === location.href);
      typedAt = location.href;
    };
    byId(key).onblur = () => (typedAt = null);
    fillList(key);
  }
  byId("choice").onsubmit = (event) => event.preventDefault();
  byId("views").append(...Object.entries(VIEWS).map(([view, [title]]) => element("a", { id: `to-${view}` }, title)));
  const closeLists = (kept) => document.querySelectorAll("#choice details").forEach((list) => (list.open &&= list.contains(kept)));
  addEventListener("click", (event) => closeLists(event.target));
  addEventListener("focusin", (event) => closeLists(event.target));
  addEventListener("keydown", (event) => event.key === "Escape" && closeLists(null));
  byId("dialog").onclose = () => !byId("dialog").open && readAddress().cell && go({ cell: "" }, true);
}

function setUpStored() {
  for (const [kind, copies] of Object.entries(data.copies)) {
    const buttons = Object.entries(FORMATS).map(([format, [name]]) => copyButton(name, () => copies[format]));
    byId("whole-run").querySelector(`[data-kind="${kind}"] .tools`).append(...buttons, copyButton("command", () => commandFor(choiceOf({}), ["--kind", kind])));
  }
  for (const image of document.querySelectorAll("#pictures img")) {
    const figure = image.closest("figure");
    figure.lastElementChild.append(" ", element("a", { href: image.src, download: `${figure.dataset.name}.png` }, "PNG"));
  }
  const saveBibtex = () => save(new Blob([data.bibtex]), "references.bib");
  byId("references").firstElementChild.append(copyButton("BibTeX", () => data.bibtex), button("Save BibTeX", saveBibtex));
}

function showControls(state, view, grid, metric) {
  for (const key of Object.keys(LISTS)) {
    if (byId(key).value !== (state[key] ?? "")) byId(key).value = state[key] ?? "";
    const words = new Set(wordsOf(state[key]));
    for (const input of byId(`${key}-list`).querySelectorAll("input")) input.checked = words.has(input.value);
  }
  byId("n").value = grid.choice.n ?? "";
  byId("metric").value = metric.name;
  byId("reset").href = address({ e: "", d: "", n: "", metric: "" });
  for (const name of Object.keys(VIEWS)) {
    Object.assign(byId(`to-${name}`), { href: address({ view: name, cell: "" }), ariaCurrent: name === view ? "page" : null });
  }
  const sets = new Set(grid.cases.map((one) => one.set)).size;
  const chosen = `Chosen: ${grid.estimators.length} of ${counted(data.estimators.length, "estimator")} on ${sets} of ${counted(data.datasets.length, "data set")}${grid.choice.n ? ` at N = ${grid.choice.n.toLocaleString("en")}` : ""}, scored as if nothing else had run.`;
  byId("status").replaceChildren(element("strong", {}, grid.choice.trouble.join(" ")), grid.choice.isWhole || !sets ? "" : ` ${chosen}`);
}

// A way to find the focused control or cell again, once the view has been replaced.
function rememberFocus() {
  const focused = document.activeElement;
  const section = focused?.closest("main section");
  if (!section || focused.cellIndex === undefined) return () => focused?.id && !focused.isConnected && byId(focused.id)?.focus();
  const [row, column, scrolled] = [focused.parentNode.rowIndex, focused.cellIndex, focused.closest(".scroll").scrollLeft];
  return () => {
    const cell = byId(section.id)?.querySelector("table").rows[row]?.cells[column];
    if (!cell) return;
    cell.closest(".scroll").scrollLeft = scrolled;
    focusCell(cell);
  };
}

function showView(state) {
  const view = Object.hasOwn(VIEWS, state.view ?? "") ? state.view : "overview";
  const grid = gridOf(choiceOf(state));
  const metric = data.metrics[grid.choice.metric ?? (grid.scored.length ? grid.basis : "estimate")];
  const views = isPrinting && PRINTED.includes(view) ? PRINTED.filter((name) => name !== "tests" || grid.choice.isWhole) : [view];
  const [refocus, hadFocus] = [rememberFocus(), byId("view").contains(document.activeElement)];
  showControls(state, view, grid, metric);
  const parts = grid.cases.length
    ? views.flatMap((name) => (name === "datasets" && views.length > 1 && !grid.scored.length ? [] : VIEWS[name][1](grid, metric, state)))
    : [paragraph("Nothing in these results matches this choice.")];
  byId("view").replaceChildren(...parts.filter(Boolean));
  for (const part of document.querySelectorAll("[data-view]")) {
    part.hidden = !views.includes(part.dataset.view) || ("wholeRun" in part.dataset && !grid.choice.isWhole);
  }
  if (hadFocus && drawnFor.view !== state.view) byId(`to-${view}`).focus();
  else refocus();
}

function render() {
  const { cell = "", ...state } = readAddress();
  const key = JSON.stringify([state, viewWidth, isPrinting]);
  if (key !== drawnFor?.key) showView(state);
  drawnFor = { key, view: state.view };
  const [row, place] = cell.split(".").map(Number);
  if (data.estimators[row] && data.cases[place]) showSeeds(data.estimators[row], data.cases[place]);
  else byId("dialog").close();
}

loadData().then(() => {
  const measure = () => (viewWidth = byId("view").clientWidth);
  setUpControls();
  setUpStored();
  measure();
  render();
  addEventListener("hashchange", render);
  addEventListener("resize", () => !isPrinting && viewWidth !== measure() && render());
  for (const name of ["beforeprint", "afterprint"]) {
    addEventListener(name, () => {
      isPrinting = name === "beforeprint";
      render();
    });
  }
  document.body.dataset.ready = "";
});

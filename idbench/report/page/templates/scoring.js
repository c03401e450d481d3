// Selecting and averaging the stored scores. Arrays run over the chosen estimators, and then over the chosen cases.
// A test holds the outcome equal to that of idbench.scoring.

const isKnown = (value) => !Number.isNaN(value);
const meanOf = (values) => d3.mean(values) ?? NaN;
const tied = (value) => Number(value.toFixed(data.constants.tieDigits));
const ascending = (a, b) => isKnown(b) - isKnown(a) || (a < b ? -1 : a > b ? 1 : 0); // what is unknown comes last

function gridOf(choice, asked) {
  const { cells, metrics } = data;
  const wasAsked = (estimator, sample) => isKnown(cells.status[estimator.index][sample]);
  const samplesOf = (one) => one.samples.filter((sample) => choice.estimators.some((e) => wasAsked(e, sample)));
  const cases = choice.datasets
    .flatMap((set) => set.cases.filter((one) => !choice.n || one.n === choice.n))
    .map((one) => ({ ...one, samples: samplesOf(one) }))
    .filter((one) => one.samples.length);
  const estimators = choice.estimators.filter((e) => cases.some((one) => one.samples.some((s) => wasAsked(e, s))));
  cases.forEach((one, place) => {
    one.place = place;
    one.local = estimators.some((e) => isKnown(metrics.pointwise.values[e.index][one.index]));
    one.union = one.exact && one.truth_low < one.truth_high && (one.local || one.set.family === "union");
  });
  const [exact, unions] = ["exact", "union"].map((key) => cases.filter((one) => one[key]).length);
  const basis = asked ?? (unions && 2 * unions >= exact ? "pointwise" : "error");
  const isScored = (one) => (basis === "pointwise" ? one.union || one.local : exact ? one.exact : one.truth_low !== null);
  const counts = estimators.map(({ index }) =>
    cases.map(({ samples }) => {
      const count = { asked: 0, ok: 0, imported: 0, whole: 0 };
      for (const sample of samples) {
        count.asked += isKnown(cells.status[index][sample]);
        count.ok += cells.status[index][sample] === 0;
        count.imported += cells.imported[index][sample] === 1;
        count.whole += cells.whole[index][sample];
      }
      count.failed = count.asked - count.ok;
      count.missing = samples.length - count.asked;
      return count;
    }),
  );
  const whole = counts.map((own) => 2 * d3.sum(own, (count) => count.whole) > d3.sum(own, (count) => count.ok));
  const grid = { choice, estimators, cases, basis, counts, whole, scored: cases.filter(isScored) };
  grid.blocks = [...d3.group(grid.scored, (one) => one.block).values()];
  grid.charged = charged(grid);
  grid.board = board(grid);
  return grid;
}

// The score of each case: a failure costs the worst answer on its sample, and a missing seed no less than the best.
function charged({ estimators, cases, basis }) {
  const losses = estimators.map(({ index }) => data.cells[basis][index]);
  const takesPart = losses.map((own) => basis !== "pointwise" || cases.some((one) => one.samples.some((s) => isKnown(own[s]))));
  const serious = losses.filter((_, row) => estimators[row].family !== "baseline");
  const byCase = cases.map(({ samples }) => {
    const worst = samples.map((sample) => Math.max(data.constants.leastCharge, d3.max(serious, (own) => own[sample]) ?? 0));
    const costs = estimators.map(({ index }, row) =>
      samples.map((sample, seed) => (data.cells.status[index][sample] > 0 && takesPart[row] ? worst[seed] : losses[row][sample])),
    );
    const best = samples.map((_, seed) => d3.min(costs, (own) => own[seed]) ?? 0);
    return costs.map((own) => {
      const usual = meanOf(own);
      return meanOf(own.map((cost, seed) => (isKnown(cost) ? cost : Math.max(usual, best[seed]))));
    });
  });
  return estimators.map((_, row) => byCase.map((own) => own[row]));
}

// The estimators, best first. Only those with a score on every scored case have a place.
function board(grid) {
  const entries = grid.charged.map((own, row) => {
    const values = grid.scored.map((one) => own[one.place]);
    return { row, score: meanOf(values), absent: values.filter((value) => !isKnown(value)).length };
  });
  for (const entry of entries) entry.key = tied(entry.score);
  const placed = entries.filter((entry) => !entry.absent && isKnown(entry.score));
  for (const entry of entries) {
    entry.place = placed.includes(entry) ? 1 + placed.filter((other) => other.key < entry.key).length : NaN;
  }
  return entries.sort((a, b) => a.absent - b.absent || ascending(a.key, b.key) || a.row - b.row);
}

const valuesOf = (grid, metric, row, cases) => {
  const own = metric.values[grid.estimators[row].index];
  return cases.map((one) => own[one.index]);
};

const overall = (grid, metric, row, cases) =>
  meanOf(valuesOf(grid, metric, row, cases).map((value) => value ** metric.power)) ** (1 / metric.power);

const casesFor = (grid, metric) => (metric.over === "every" || !grid.scored.length ? grid.cases : grid.scored);

// How often each block is drawn in each resample.
let lastResamples = { blocks: 0 };
function resamples(blocks) {
  if (lastResamples.blocks !== blocks) {
    const random = d3.randomLcg(data.constants.seed);
    const weights = new Float64Array(data.constants.resamples * blocks);
    for (let i = 0; i < weights.length; i++) weights[i - (i % blocks) + Math.floor(random() * blocks)]++;
    lastResamples = { blocks, weights };
  }
  return lastResamples.weights;
}

// The 95 % bootstrap interval of a mean over the scored cases.
function interval(grid, valueOf) {
  const values = grid.blocks.map((block) => block.map(valueOf));
  const [totals, counts] = [d3.sum, d3.count].map((reduce) => Float64Array.from(values, (own) => reduce(own)));
  if (counts.filter(Boolean).length < 2) return [NaN, NaN];
  const weights = resamples(totals.length);
  const means = new Float64Array(data.constants.resamples);
  let kept = 0;
  for (let start = 0; start < weights.length; start += totals.length) {
    let total = 0;
    let count = 0;
    for (let block = 0; block < totals.length; block++) {
      total += weights[start + block] * totals[block];
      count += weights[start + block] * counts[block];
    }
    if (count) means[kept++] = total / count;
  }
  const sorted = means.subarray(0, kept).sort();
  return data.constants.ends.map((end) => d3.quantileSorted(sorted, end));
}

// Ties share their ranks, and no answer at all ranks last.
function meanRanks(grid) {
  const rows = grid.board.filter((entry) => isKnown(entry.place)).map((entry) => entry.row);
  const ranks = grid.estimators.map(() => []);
  for (const block of grid.blocks) {
    const scores = rows.map((row) =>
      valuesOf(grid, data.metrics[grid.basis], row, block).some(isKnown) ? tied(meanOf(block.map((one) => grid.charged[row][one.place]))) : Infinity,
    );
    const sorted = Float64Array.from(scores).sort();
    rows.forEach((row, i) => ranks[row].push((sorted.indexOf(scores[i]) + sorted.lastIndexOf(scores[i])) / 2 + 1));
  }
  return ranks.map(meanOf);
}

// The cases at each level of `n` or `noise`. Every level holds the same series, so that a trend is no change of sets.
function sweep(grid, key) {
  const cases = grid.scored.length ? grid.scored : grid.cases;
  const series = [...d3.group(cases, (one) => (key === "n" ? one.dataset : `${one.block} ${one.n}`)).values()];
  const levelsOf = (own) => d3.sort(new Set(own.map((one) => one[key])));
  const holding = (levels) => series.filter((own) => levels.every((level) => own.some((one) => one[key] === level)));
  const candidates = new Map(series.map(levelsOf).filter((levels) => levels.length > 1).map((levels) => [`${levels}`, levels]));
  const shared = d3.greatest(candidates.values(), (levels) => levels.length * holding(levels).length) ?? [];
  const whole = holding(shared).flat();
  return shared.map((level) => whole.filter((one) => one[key] === level));
}

function groups(grid) {
  const found = [...d3.group(grid.scored.filter((one) => one.set.family), (one) => one.set.family).values()];
  return found.length > 1 ? found : [];
}

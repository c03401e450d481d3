"""What a run found, in a few computed sentences."""

import numpy as np
import pandas as pd

from idbench.report.table_model import plain
from idbench.report.wording import counted, listed, p_value, percent, scored_sets
from idbench.scoring import ranks, reach, standings
from idbench.scoring.grid import Grid, mean
from idbench.scoring.tuning import tunings

BREAKDOWN = 0.25  # an error this large is no longer a usable answer
LONGEST_QUOTE = 200


def verdict(grid: Grid) -> list[str]:
    """Who wins, and whether significantly."""
    if not grid.select("all").any():
        return ["No data set has a known dimension, so the estimators are not ranked."]
    board = standings.leaderboard(grid).dropna()
    board = board[board["row"].isin(np.flatnonzero(grid.count(grid.ok)[:, grid.select("all")].any(axis=1)))]
    if board.empty:
        return ["No estimator ran and answered on every data set, so there is no overall winner."]
    leaders, first = list(board.index[board["place"] == board["place"].min()]), int(board["row"].iloc[0])
    charged = ", failures charged" if grid.failing[first, grid.select("all")].any() else ""
    error = f"{percent(board['score'].iloc[0])} on {scored_sets(grid)}{charged}"
    if len(board) == 1:
        return [f"{leaders[0]} has a mean error of {error}."]
    sentence = f"{listed(leaders)} {'has' if len(leaders) == 1 else 'share'} the lowest mean error: {error}."
    if len(leaders) < len(board):
        sentence += f" Next is {board.index[len(leaders)]}, with {percent(board['score'].iloc[len(leaders)])}."
    if grid.about(leaders[0]).family == "baseline":
        sentence += f" {leaders[0]} is a trivial baseline, so these sets prove little."
    if any(one.best == leaders[0] != one.default for one in tunings(grid)):
        sentence += f" {leaders[0]} is the best of a parameter grid in hindsight, which flatters it."
    return [sentence, _significance(grid, first)]


def _significance(grid: Grid, leader: int) -> str:
    outcome = ranks.versus(grid, leader)
    blocks = int(outcome[["wins", "ties", "losses"]].sum(axis=1).max())
    if min(1, len(outcome) * 2.0 ** (1 - blocks)) >= ranks.ALPHA:
        size = f"{counted(blocks, 'data set')} and {len(outcome) + 1} estimators"
        return f"With {size}, no lead could be significant: seeds do not count as further sets."
    beaten = (outcome["p"] < ranks.ALPHA) & outcome["ahead"]
    test = f"(Wilcoxon tests over data sets, Holm's correction, level {ranks.ALPHA})"
    name = grid.estimators[leader]
    if beaten.all():
        return f"{name} is significantly better than every other estimator {test}."
    if not beaten.any():
        return f"{name} is not significantly better than any other estimator {test}."
    return (
        f"{name} is significantly better than {beaten.sum()} of the other {len(outcome)}, "
        f"but not than {listed(list(outcome.index[~beaten]))} {test}."
    )


def _overall_test(grid: Grid) -> list[str]:
    if (found := ranks.compare(grid)) is None:
        return []
    differ = "differ" if found.friedman < ranks.ALPHA else "do not differ significantly"
    best = f"the best mean rank is {found.ranks[0]:.1f}, of {found.estimators[0]}"
    return [f"The estimators' ranks {differ} (Friedman test, {p_value(found.friedman)}); {best}."]


def _limit(grid: Grid) -> list[str]:
    if not (grid.select("within").any() and grid.select("beyond").any()):
        return []
    phrases = []
    for part in ("within", "beyond"):
        cases = grid.select(part)
        errors = np.where(grid.ran[:, cases].all(axis=1), mean(grid.charged[:, cases]), np.inf)
        if np.isinf(errors).all() or len(errors) == 1:
            return []
        best = [name for name, error in zip(grid.estimators, errors, strict=True) if error == errors.min()]
        phrases.append(f"{listed(best)} ({percent(errors.min())})")
    return [f"Best within the limit of 2·log₁₀ N: {phrases[0]}. Best beyond it: {phrases[1]}."]


def _reach(grid: Grid) -> list[str]:
    found = reach.reach(grid)
    if found.empty or not found["reach"].any():
        return []
    found = found[found["n"] == found["n"].max()]
    best = found[found["reach"] == found["reach"].max()]
    top, names = best.iloc[0], listed([grid.estimators[row] for row in best["row"]])
    reached = f"d {'≥' if best['at_least'].all() else '='} {top['reach']:g}, or {top['multiple']:.1f} times the limit"
    return [f"The longest reach at N = {top['n']:,} is that of {names}: {reached}."]


def tuned(grid: Grid) -> list[str]:
    """What each parameter grid gains."""
    return [
        f"Tuned, {one.name} has an error of {percent(one.held_out)} on data sets left out of the tuning"
        + (f", against {percent(one.errors[one.default])} at its default" if one.default else "")
        + f". Its best setting in hindsight is {one.best} ({percent(one.errors[one.best])})."
        for one in tunings(grid)
        if not np.isnan(one.held_out)
    ]


def _gaps(grid: Grid) -> list[str]:
    board, sentences = standings.leaderboard(grid), []
    if unplaced := list(board.index[board["absent"] > 0]):
        sentences.append(f"Without a place, because not run on every data set and size: {listed(unplaced)}.")
    if missing := grid.record.provenance.get("cells", {}).get("missing"):
        sentences.append(f"The run is unfinished: it lacks {counted(missing, 'cell')}.")
    return sentences


def failure_counts(grid: Grid) -> "pd.Series[int]":
    """The failed cells by estimator, status and the start of the message, the commonest first."""
    failed = grid.frame[grid.frame["status"] != "ok"]
    starts = failed["message"].map(lambda text: plain(text)[:LONGEST_QUOTE] + "..." * (len(text) > LONGEST_QUOTE))
    return failed.groupby(["estimator", "status", starts]).size().sort_values(ascending=False, kind="stable")


def failures(grid: Grid) -> list[str]:
    """What failed, with the commonest message."""
    failed = grid.frame[grid.frame["status"] != "ok"]
    if failed.empty:
        return []
    who = listed([f"{name} ({count:,})" for name, count in failed["estimator"].value_counts().items()])
    _, status, quote = failure_counts(grid).index[0]
    return [f"{len(failed):,} of {counted(len(grid.frame), 'cell')} failed: {who}. Most often ({status}): {quote}"]


def findings(grid: Grid) -> list[str]:
    sentences = [*verdict(grid), *_overall_test(grid), *_limit(grid), *_reach(grid), *tuned(grid), *_gaps(grid)]
    return [plain(sentence) for sentence in [*sentences, *(failures(grid) or ["No cell failed."])]]


def breakdowns(grid: Grid) -> list[str]:
    """For each estimator, best first, where it is far off."""
    scored, bias = grid.select("all"), grid.average(grid.bias(relative=True))
    errors, cases, sentences = grid.average(grid.error), grid.cases, []
    for row in standings.best_first(grid):
        own, name = np.where(scored, errors[row], np.nan), grid.estimators[row]
        answered, lost = ~np.isnan(own), scored & grid.failing[row]
        fails = f" It fails on {listed(list(cases['dataset'][lost].unique()), 2)}." if lost.any() else ""
        if not answered.any():
            sentences += [f"{name} gives no answer that can be scored."] * bool(lost.any())
            continue
        worst, far = int(np.nanargmax(own)), own > BREAKDOWN
        size = f" at N = {cases['n'][worst]:,}" if cases["n"][scored].nunique() > 1 else ""
        side = "" if not own[worst] else ", too high" if bias[row, worst] > 0 else ", too low"
        where = f"{cases['dataset'][worst]}{size} ({percent(own[worst])}{side})"
        if far.any():
            beyond = (far & cases["beyond"].to_numpy()).sum()
            count = f"{far.sum()} of {counted(answered.sum(), 'case')} ({beyond} beyond the limit)"
            sentences.append(f"{name} is over {100 * BREAKDOWN:g} % off in {count}; most on {where}.{fails}")
        else:
            most = f"; it is furthest off on {where}" if own[worst] else ""
            sentences.append(f"{name} stays within {100 * BREAKDOWN:g} %{most}.{fails}")
    return [plain(sentence) for sentence in sentences]

"""Phrases that captions and findings share."""

from collections.abc import Iterable, Sequence

from idbench.report.table_model import decimal
from idbench.scoring.grid import Grid

MOST_NAMED = 4  # a longer list ends with a count
SMALLEST_P = 0.001


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    return f"{decimal(100 * share, 1)} %"


def p_value(p: float) -> str:
    return f"p < {SMALLEST_P}" if p < SMALLEST_P else f"p = {p:.3f}"


def listed(names: Sequence[str], most: int = MOST_NAMED) -> str:
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def span(values: Iterable[int]) -> str:
    distinct = sorted(set(values))
    return " to ".join(f"{end:,}" for end in dict.fromkeys([distinct[0], distinct[-1]]))


def what_ran(grid: Grid) -> str:
    """One sentence on the run, for a caption."""
    provenance, seeds = grid.record.provenance, span(grid.cases["seeds"])
    suite = None if provenance.get("other_data") else provenance.get("suite")
    return (
        f"{f'Suite {suite}: ' if suite else ''}{counted(len(grid.estimators), 'estimator')} on "
        f"{counted(grid.cases['dataset'].nunique(), 'data set')}, N = {span(grid.cases['n'])}, "
        f"{seeds} seed{'' if seeds == '1' else 's'}."
    )


def scored_sets(grid: Grid) -> str:
    """The data sets that means are taken over."""
    scored = grid.cases[grid.cases["scored"]]
    truth = "an exact dimension" if scored["exact"].any() else "a dimension from the literature"
    return f"the {counted(scored['dataset'].nunique(), 'data set')} with {truth}"

"""`idbench table`: one table from stored results."""

from pathlib import Path
from typing import Annotated

import typer

import idbench
from idbench import report

METRIC_HELP = (
    "estimate, error, mpe, bias, relative-bias, rmse, spread, exact, coverage, pointwise, failures or time. "
    "By default error, but estimate for the kinds sizes and real."
)
KIND_HELP = (
    "datasets (the default), leaderboard, scores, scores-within, scores-beyond, versus, reach, sizes, mean-by-size, "
    "noise, real, tuning or published."
)
Specs = list[str] | None


def table(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a run.")],
    metric: Annotated[str | None, typer.Option(help=METRIC_HELP)] = None,
    format: Annotated[str, typer.Option(help="markdown, latex or csv.")] = "markdown",
    kind: Annotated[str | None, typer.Option(help=KIND_HELP)] = None,
    estimators: Annotated[Specs, typer.Option("--estimator", "-e", help="Only these, in this order.")] = None,
    datasets: Annotated[Specs, typer.Option("--dataset", "-d", help="Only these, in this order.")] = None,
    transpose: Annotated[bool, typer.Option("--transpose", help="Swap rows and columns.")] = False,
    against: Annotated[str | None, typer.Option(help="Count this estimator's wins, ties and losses.")] = None,
) -> None:
    """Print one table from stored results."""
    record = idbench.load(folder).record
    typer.echo(report.table(record, metric, format, kind, estimators, datasets, transpose, against), nl=False)

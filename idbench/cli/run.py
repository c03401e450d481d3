"""`idbench run`."""

import itertools
import logging
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Annotated

import typer

from idbench.errors import InputError

MOST_FAILURES_SHOWN = 10  # estimators; the report has them all
INTERRUPTED = 130  # what a shell reports for Ctrl-C

Plugins = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE", help="A Python file with estimators or data sets. Repeatable."),
]
Estimators = Annotated[
    list[str] | None,
    typer.Option("--estimator", "-e", metavar="SPEC", help="Such as mle:k=5,10, a family, or all. Repeatable."),
]


def run(
    suite: Annotated[str, typer.Argument(help="A name or a TOML file. Each option replaces that part.")] = "quick",
    estimators: Estimators = None,
    datasets: Annotated[
        list[str] | None,
        typer.Option("--dataset", "-d", metavar="SPEC", help="Such as sphere:d=2,5, or a data file. Repeatable."),
    ] = None,
    n: Annotated[list[str] | None, typer.Option("--n", "-n", metavar="N[,N...]", help="Points in a sample.")] = None,
    seeds: Annotated[int | None, typer.Option(metavar="K", help="Samples of each data set at each size.")] = None,
    plugins: Plugins = None,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", metavar="J", help="Cells at once.", show_default="one for each core")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="For one cell.", show_default="the suite's, or 600")
    ] = None,
    memory: Annotated[
        str | None, typer.Option(metavar="SIZE", help="For one cell, such as 4GB.", show_default="a job's share")
    ] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Compute the cells that failed again.")] = False,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    include: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Add the rows of another run's results.csv, for the same samples."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="DIR", help="For the record and the report.", show_default="results/SUITE"),
    ] = None,
) -> None:
    """Run estimators on data sets, print the ranking and write the report. Finished cells are reused."""
    import idbench

    if scheduler is not None:
        logging.disable(logging.ERROR)  # Dask logs tracebacks on losing its scheduler, which the run reports itself
    folder = out or Path("results", Path(suite).stem)
    try:
        with redirect_stdout(sys.stderr):  # a plugin may print as it is imported
            results = idbench.run(
                suite,
                estimators=estimators or None,
                datasets=datasets or None,
                n=[_size(part) for listed in n for part in listed.split(",")] if n else None,
                seeds=seeds,
                plugins=plugins or (),
                jobs=jobs,
                timeout=timeout,
                memory=memory,
                retry=retry,
                client=scheduler,
                include=include or (),
                out=folder,
            )
    except KeyboardInterrupt:
        typer.echo("Interrupted. The finished cells are kept, and the same command goes on from there.", err=True)
        raise typer.Exit(INTERRUPTED) from None
    typer.echo(results.ranking())
    counts = ", ".join(
        f"{count:,} {what}" for what, count in results.provenance["cells"].items() if count or what == "computed"
    )
    typer.echo(f"Cells: {counts}.", err=True)
    failed = results.frame[~results.frame["status"].isin(["ok", "unsupported"])]
    for estimator, rows in itertools.islice(failed.groupby("estimator", sort=False), MOST_FAILURES_SHOWN):
        first = rows.iloc[0]
        message = f"{estimator} failed in {len(rows):,} of its cells, first on {first['dataset']}: {first['message']}"
        typer.echo(message.partition("\n")[0], err=True)
    if len(failed):
        typer.echo(f"See idbench.load({str(folder)!r}).tracebacks. --retry computes failed cells again.", err=True)
    typer.echo(f"\nReport: {folder / 'report.html'}")


def _size(text: str) -> int:
    with suppress(ValueError):
        if float(text).is_integer():
            return int(float(text))
    raise InputError(f"--n takes whole numbers with commas between them, such as 500,2500, not {text!r}.")

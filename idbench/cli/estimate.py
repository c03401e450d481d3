"""`idbench estimate`: the dimension of the points in a file."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from idbench.cli import outputs
from idbench.cli.run import Estimators, Plugins
from idbench.errors import EstimationError, InputError


def estimate(
    file: Annotated[Path, typer.Argument(help="Text, a workbook, Parquet, NPY, NPZ, MAT or HDF5; - for stdin.")],
    estimators: Estimators = None,
    columns: outputs.Columns = None,
    drop: outputs.Drop = None,
    key: outputs.Key = None,
    transpose: Annotated[bool, typer.Option("--transpose", help="The points are the columns.")] = False,
    standardize: Annotated[bool, typer.Option("--standardize", help="Give each column variance 1.")] = False,
    metric: Annotated[str, typer.Option(metavar="euclidean|cosine", help="How to compare rows.")] = "euclidean",
    distances: Annotated[bool | None, typer.Option(help="Whether the file is a matrix of distances.")] = None,
    theiler: Annotated[
        int | None,
        typer.Option(metavar="ROWS", help="Rows this close are never neighbors.", show_default="for a trajectory"),
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="COLUMN", help="An estimate for each class.")] = None,
    pointwise: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the dimension at each row, as CSV or NPY.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="For one method.", show_default="60 in all or a family")
    ] = None,
    plugins: Plugins = None,
    seed: outputs.Seed = 0,
    as_json: outputs.Json = False,
    plot: outputs.Plot = None,
) -> None:
    """The intrinsic dimension of the points in a file, one to a row."""
    outputs.check_target(plot, file, outputs.PLOT_FORMATS)
    outputs.check_target(pointwise, file, (".csv", ".npy"))

    from idbench import files
    from idbench.analysis.comparison import compare, methods_of
    from idbench.analysis.preparation import Preparation
    from idbench.cli import answers
    from idbench.registry import Registry

    chosen_metric: Any = metric  # checked by the library
    preparation = Preparation(standardize, chosen_metric, distances, theiler)
    with redirect_stdout(sys.stderr):  # a plugin may print
        registry = Registry(plugins or ())
        methods, timeout = methods_of(registry, estimators or ["auto"], timeout)
        points = files.read_points(
            file, key, columns=columns or (), drop=drop or (), by=by, transpose=transpose, distances=distances
        )
        preparation, guesses = preparation.fitted_to(points.matrix, points.is_transposed)
        notes = [*points.notes, *guesses]
        try:
            comparisons = list(compare(points, methods, preparation, seed, timeout))
        except InputError:
            outputs.print_notes(notes)  # what was left out may be the cause
            raise
    if not any(comparison.headline for comparison in comparisons):
        outputs.print_notes(notes)
        first = comparisons[0].answers[0]
        raise EstimationError(f"{first.method.label} has no answer. {first.failure}")
    if pointwise:
        notes += answers.write_pointwise(comparisons, points.kept, pointwise, registry, seed)
    if as_json:
        typer.echo(json.dumps(answers.as_records(comparisons, notes), indent=2))
    else:
        answers.show(comparisons, points, bool(preparation.distances), notes)
    if plot:
        outputs.save_plot(answers.panels(comparisons, seed), plot)

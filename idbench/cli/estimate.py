"""`idbench estimate`: the dimension of the points in a file."""

import json
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from idbench.cli import outputs
from idbench.cli.run import Plugins
from idbench.errors import EstimationError, InputError

GROUP_SECONDS = 60.0  # for each member of `all` or of a family; someone is waiting


def estimate(
    file: Annotated[
        Path, typer.Argument(help="CSV or other text, XLSX, Parquet, NPY, NPZ, MAT or HDF5. With -, standard input.")
    ],
    estimators: Annotated[
        list[str] | None,
        typer.Option("--estimator", "-e", metavar="SPEC", help="Such as mle:k=10, a family, or all. Repeatable."),
    ] = None,
    columns: outputs.Columns = None,
    drop: outputs.Drop = None,
    key: outputs.Key = None,
    transpose: Annotated[bool, typer.Option("--transpose", help="The points are the columns.")] = False,
    standardize: Annotated[bool, typer.Option("--standardize", help="Give each column variance 1.")] = False,
    metric: Annotated[str, typer.Option(metavar="euclidean|cosine", help="How to compare rows.")] = "euclidean",
    distances: Annotated[bool, typer.Option("--distances", help="The file is a matrix of distances.")] = False,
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
    if timeout is not None and not timeout > 0:
        raise InputError(f"The time limit must be a positive number of seconds, not {timeout}.")

    from idbench import files
    from idbench.analysis.comparison import compare
    from idbench.analysis.preparation import Preparation
    from idbench.cli import answers
    from idbench.interface import specs
    from idbench.registry import Registry

    chosen_metric: Any = metric  # checked by the library
    preparation = Preparation(standardize, chosen_metric, distances, theiler)
    with redirect_stdout(sys.stderr):  # a plugin may print
        registry, asked = Registry(plugins or ()), estimators or ["auto"]
        methods = list({method.key: method for spec in asked for method in registry.methods(spec)}.values())
        if timeout is None and any(specs.parse(spec)[0] not in registry.estimators for spec in asked):
            timeout = GROUP_SECONDS
        points = files.read_points(
            file, key, columns=columns or (), drop=drop or (), by=by, transpose=transpose, distances=distances
        )
        notes = list(points.notes)
        if preparation == Preparation(theiler=theiler) and files.looks_like_distances(points.matrix):
            preparation = replace(preparation, distances=True)
            notes.append("The table is symmetric with zeros on its diagonal, so it was read as distances.")
        elif points.matrix.shape[1] > len(points.matrix) and not (transpose or distances):
            notes.append("There are more columns than rows. If the points are the columns, add --transpose.")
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
        answers.show(comparisons, points, preparation.distances, notes)
    if plot:
        outputs.save_plot(answers.panels(comparisons, seed), plot)

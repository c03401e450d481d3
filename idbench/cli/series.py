"""`idbench series`: the attractor behind a time series."""

import json
from pathlib import Path
from typing import Annotated

import typer

from idbench.cli import outputs

REPORTED = ("dimension", "verdict", "embedding", "order", "delay", "theiler", "p_value", "n", "notes")


def series(
    file: Annotated[Path, typer.Argument(help="Values in time order, in any format that `estimate` reads.")],
    columns: outputs.Columns = None,
    drop: outputs.Drop = None,
    key: outputs.Key = None,
    estimator: Annotated[
        str, typer.Option("--estimator", "-e", metavar="SPEC", help="For the dimension in each embedding.")
    ] = "grassberger-procaccia",
    m: Annotated[int | None, typer.Option("--m", "-m", help="Measure in this embedding dimension alone.")] = None,
    max_m: Annotated[int, typer.Option(help="The largest embedding dimension to try.")] = 10,
    delay: Annotated[int | None, typer.Option(metavar="STEPS", help="Between the values of a state.")] = None,
    theiler: Annotated[int | None, typer.Option(metavar="STEPS", help="States this close are never paired.")] = None,
    surrogates: Annotated[int, typer.Option(help="How many to test against. 0 skips the test.")] = 19,
    seed: outputs.Seed = 0,
    as_json: outputs.Json = False,
    plot: outputs.Plot = None,
) -> None:
    """The attractor dimension, the embedding and the model order of a time series."""
    outputs.check_target(plot, file, outputs.PLOT_FORMATS)

    import idbench
    from idbench import files

    points = files.select(files.read_table(file, key), columns=columns or (), drop=drop or (), calendar=True)
    result = idbench.series(
        points, estimator=estimator, m=m, max_m=max_m, delay=delay, theiler=theiler, surrogates=surrogates, seed=seed
    )
    steps = list(zip(result.curve.x.astype(int).tolist(), result.curve.y.tolist(), strict=True)) if result.curve else []
    if as_json:
        by_embedding = [{"embedding": embedding, "dimension": dimension} for embedding, dimension in steps]
        typer.echo(json.dumps({name: getattr(result, name) for name in REPORTED} | {"curve": by_embedding}, indent=2))
    else:
        if result.dimension is None:
            typer.echo(f"Dimension: {result.verdict}{' for a firm answer' if result.verdict == 'too short' else ''}")
        else:
            typer.echo(f"Dimension: {result.dimension:.2f}")
            typer.echo(f"Embedding 2S + 1: {result.embedding}\nAutoregressive model order: {result.order}")
        if result.p_value is not None:
            typer.echo(f"Surrogate test: p = {result.p_value:.2g}")
        read = f"Read: {result.n:,} values of {outputs.printable(', '.join(points.columns)):.80}"
        typer.echo(f"{read}; delay {result.delay:,}, Theiler window {result.theiler:,}")
        if len(steps) > 1:
            typer.echo()
            outputs.print_table([["Embedding", *(str(x) for x, _ in steps)], ["S", *(f"{y:.2f}" for _, y in steps)]])
        outputs.print_notes(result.notes)
    if plot:
        curves = [("S against the embedding", result.curve), ("What S was read from", result.correlation_sum)]
        outputs.save_plot([(title, curve) for title, curve in curves if curve], plot)

"""`idbench image`: the fractal dimension of a picture."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from idbench.cli import outputs

MODE_HELP = "Box counting of the dark or the light pixels, or grey for the surface of grey levels."


def image(
    file: Annotated[Path, typer.Argument(help="PNG, JPEG, TIFF, BMP, GIF, WebP or PNM, or a matrix of pixels.")],
    mode: Annotated[str, typer.Option(metavar="auto|dark|light|grey", help=MODE_HELP)] = "auto",
    key: outputs.Key = None,
    as_json: outputs.Json = False,
    plot: outputs.Plot = None,
) -> None:
    """The fractal dimension of a picture."""
    outputs.check_target(plot, file, outputs.PLOT_FORMATS)

    import idbench
    from idbench.files.pictures import read_pixels

    pixels, notes = read_pixels(file, key)
    chosen: Any = mode  # checked by the library
    result = idbench.image(pixels, chosen)
    notes += result.notes
    if as_json:
        typer.echo(json.dumps({"dimension": result.dimension, "notes": notes}, indent=2))
    else:
        typer.echo(f"Dimension: {result.dimension:.2f}")
        outputs.print_notes(notes)
    if plot and result.curve:
        outputs.save_plot([(f"Dimension {result.dimension:.2f}", result.curve)], plot)

"""What the commands on users' data share: their options, their notes and their plots."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from idbench.errors import InputError

if TYPE_CHECKING:
    from idbench.interface.estimators import Curve

PLOT_FORMATS = (".png", ".pdf", ".svg")
PANEL_INCHES = 3.2, 2.4
MOST_PANELS = 100

Key = Annotated[str | None, typer.Option(metavar="NAME", help="Which array or sheet, in a file that has several.")]
Columns = Annotated[
    list[str] | None,
    typer.Option("--columns", "--column", metavar="LIST", help="Use only these, such as x,y,z or 2-9 or 'pixel*'."),
]
Drop = Annotated[list[str] | None, typer.Option(metavar="LIST", help="Leave out these columns.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the evidence, as PNG, PDF or SVG.")]
Seed = Annotated[int, typer.Option(help="For whatever is drawn at random.")]


def check_target(target: Path | None, source: Path, formats: Sequence[str]) -> None:
    """Refuse, before any work is done, a file that could not or should not be written."""
    if target is None:
        return
    if target.suffix.lower() not in formats:
        raise InputError(f"The name of the file to write must end in {' or '.join(formats)}, and {target} does not.")
    if target.exists() and source.exists() and target.samefile(source):
        raise InputError(f"{target} is the file that is being read. Write to another.")
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {target.parent} to write {target.name} in.")


def printable(text: str) -> str:
    """Text from a user's file, without characters that would steer a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def print_notes(notes: Iterable[str]) -> None:
    for note in dict.fromkeys(notes):
        typer.echo(f"Note: {printable(note)}", err=True)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Rows of text in aligned columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        typer.echo("  ".join(printable(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def save_plot(panels: Sequence[tuple[str, "Curve"]], target: Path) -> None:
    """One titled panel for each curve."""
    from idbench import report

    if not panels:
        raise InputError(f"There is no curve to draw in {target}.")
    if len(panels) > MOST_PANELS:
        print_notes([f"Only the first {MOST_PANELS} of {len(panels):,} curves were drawn."])
        panels = panels[:MOST_PANELS]
    columns = len(panels) if len(panels) <= 3 else min(5, math.ceil(math.sqrt(len(panels))))
    rows = math.ceil(len(panels) / columns)
    with report.styled():
        figure = report.new_figure(columns * PANEL_INCHES[0], rows * PANEL_INCHES[1])
        for place, (title, curve) in enumerate(panels, 1):
            axes = figure.add_subplot(rows, columns, place)
            report.draw_curve(axes, curve)
            axes.set_title(printable(title)[:60])
            if curve.y_label == "dimension":
                axes.set_ylim(0, 1.1 * max(curve.y))  # or a level curve would be magnified into a steep one
        report.save_figure(figure, target)

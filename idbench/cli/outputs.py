"""What the commands on users' data share: their options, their notes and their plots."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from idbench.errors import InputError

if TYPE_CHECKING:
    from idbench.analysis.figures import Panel

PLOT_FORMATS = (".png", ".pdf", ".svg")
MOST_PANELS = 100

Key = Annotated[str | None, typer.Option(metavar="NAME", help="Which array or sheet, in a file that has several.")]
Columns = Annotated[
    list[str] | None,
    typer.Option("--columns", "--column", metavar="LIST", help="Use only these, such as x,y,z or 2-9 or 'pixel*'."),
]
Drop = Annotated[list[str] | None, typer.Option(metavar="LIST", help="Leave out these columns.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the evidence, as PNG, PDF or SVG.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Print all the notes.")]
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


def print_notes(notes: Iterable[str], hidden: int = 0) -> None:
    """Notes on standard error. The last says how many more there are."""
    lines = [f"Note: {printable(note)}" for note in dict.fromkeys(notes)]
    if hidden > 0 and lines:
        lines[-1] += f" (--verbose has {hidden:,} more.)"
    for line in lines:
        typer.echo(line, err=True)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Rows of text in aligned columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        typer.echo("  ".join(printable(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def save_plot(panels: Sequence["Panel"], target: Path) -> None:
    from idbench.analysis import figures

    if len(panels) > MOST_PANELS:
        print_notes([f"Only the first {MOST_PANELS} of {len(panels):,} panels were drawn."])
    figures.save(panels[:MOST_PANELS], target)

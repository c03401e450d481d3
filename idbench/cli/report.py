"""`idbench report`: the report again, from stored results."""

from pathlib import Path
from typing import Annotated

import typer

import idbench


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a run.")],
    out: Annotated[Path | None, typer.Option(help="Where to write it. By default, into DIR.")] = None,
) -> None:
    """Write the report again from stored results, and print the path of its page."""
    typer.echo(idbench.load(folder).report(out))

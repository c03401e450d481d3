"""`idbench new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer


def new(name: Annotated[str, typer.Argument(help="Of the estimator and its folder, such as my-mle.")]) -> None:
    """Write an installable package with one estimator and its tests."""
    from idbench.registry.scaffold import write_package

    folder = Path(name)
    estimator, source = write_package(folder)
    place = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder}")
    typer.echo(
        f"Wrote {folder}. The estimator is in {source}. Next:\n\n"
        f"  pip install -e {place}\n"
        f"  idbench check {estimator}\n"
        f"  idbench run -e {estimator} -e mle -e twonn"
    )

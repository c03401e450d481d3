"""`idbench check`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from idbench.errors import InputError

FAILED = 1


def check(
    target: Annotated[str, typer.Argument(metavar="NAME|FILE", help="An installed estimator, or a plugin file.")],
    timeout: Annotated[float, typer.Option(metavar="SECONDS", min=0.001, help="For one check.")] = 60,
) -> None:
    """Run the conformance checks on an estimator, and say what failed and how to fix it."""
    from idbench.harness.checking import check_in_worker
    from idbench.registry import Registry

    is_file = target.endswith(".py") or "/" in target or (Path(target).is_file() and "." in target)
    with redirect_stdout(sys.stderr):  # a plugin may print as it is imported
        registry = Registry([target] if is_file else [])
        specs = registry.in_files("estimator") if is_file else [target]
        methods = [method for spec in specs for method in registry.methods(spec)]
    if not methods:
        raise InputError(f"{target} has no function marked @idbench.estimator.")
    failures = 0
    for method in methods:
        typer.echo(method.label)
        for outcome in check_in_worker(method, timeout):
            failures += outcome.status == "failed"
            color = {"passed": "green", "failed": "red", "excused": "yellow"}[outcome.status]
            typer.echo(f"  {typer.style(f'{outcome.status:8}', fg=color)}{outcome.check:15}{outcome.message}".rstrip())
    if failures:
        typer.echo(
            f"\n{failures} failed. If a check cannot hold for the method by its nature, declare it:"
            ' @idbench.estimator(exceptions={"CHECK": "the reason"}).'
        )
        raise typer.Exit(FAILED)
    typer.echo("\nNo check failed.")

"""The `idbench` command. A command's module imports numerical code only when the command runs."""

import io
import sys
import warnings

import typer

from idbench.cli.check import check
from idbench.cli.estimate import estimate
from idbench.cli.image import image
from idbench.cli.listing import listing
from idbench.cli.merge import merge
from idbench.cli.new import new
from idbench.cli.report import report
from idbench.cli.run import run
from idbench.cli.sample import sample
from idbench.cli.series import series
from idbench.cli.table import table
from idbench.errors import EstimationError, InputError

BAD_INPUT = 2

app = typer.Typer(
    help="Benchmark estimators of intrinsic dimension, and find the dimension of your data.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (run, merge, table, report, estimate, series, image, sample, listing, new, check):
    app.command("list" if command is listing else None)(command)


def main() -> None:
    """Run the command line. Bad input gives one message and exit status 2."""
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows redirects in a code page that has no Greek or subscripts
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        app(prog_name="idbench")
    except (InputError, EstimationError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(BAD_INPUT)

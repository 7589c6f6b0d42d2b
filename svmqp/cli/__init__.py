"""The command line: a table of commands, and the one place where errors become exit statuses."""

import functools
import io
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated, Any

import typer

from .. import __version__
from ..errors import ConvergenceError, InputError, SvmqpError

PASSED, FAILED, BAD_INPUT, INCONCLUSIVE = 0, 1, 2, 3
VERDICT_STATUS = {"pass": PASSED, "fail": FAILED, "inconclusive": INCONCLUSIVE}

# Each command's "module:function" under svmqp.cli, in the order that --help lists them.
# A module may give its commands their own context settings, by name, in a dict SETTINGS.
COMMANDS: dict[str, str] = {
    "crosscheck": "crosscheck:crosscheck",
    "solve": "solve:solve",
    "audit": "audit:audit",
    "suite": "suite:suite",
    "derive": "derive:derive",
    "formula": "formula:formula",
    "notes": "formula:notes",
    "figure": "figure:figure",
    "plot": "figure:plot",
}

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"svmqp {__version__}")
        raise typer.Exit


@app.callback()
def _svmqp(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """The reference support vector machine: solved four ways, judged independently.

    Exit status: 0 passed, 1 a check failed or there is no solution, 2 bad input, 3 inconclusive.
    """


def exit_status(error: SvmqpError) -> int:
    """The exit status that stands for `error`."""
    if isinstance(error, InputError):
        return BAD_INPUT
    return INCONCLUSIVE if isinstance(error, ConvergenceError) else FAILED


def _reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**options: Any) -> None:
        try:
            return command(**options)
        except BrokenPipeError:
            raise  # The reader has left, as `head` does. Typer ends quietly, as it does on Ctrl-C.
        except SvmqpError as error:
            message, status = str(error), exit_status(error)
        except OSError as error:
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            status = BAD_INPUT
        except MemoryError:
            message, status = "This problem needs more memory than is free.", BAD_INPUT
        typer.echo(f"Error: {message}", err=True)
        raise typer.Exit(status)

    return run


def _register(name: str, place: str) -> None:
    home, function = place.split(":")
    module = import_module(f".{home}", __package__)
    settings = getattr(module, "SETTINGS", {}).get(name)
    app.command(name, context_settings=settings)(_reporting_errors(getattr(module, function)))


for _name, _place in COMMANDS.items():
    _register(_name, _place)


def main() -> None:
    """Run the `svmqp` command."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A label in a script that the terminal lacks must not cost the user the result.
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="svmqp")

"""DATA and the options that state a problem, declared once for every command that takes them.

@with_problem_options
def command(options: ProblemOptions, flag: bool = False) -> None:
    task = load(options)  # from svmqp.cli.task
"""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from svmqp.io.examples import EXAMPLES


def _problem(name: str, metavar: str, text: str) -> Any:
    return typer.Option(*name.split(), metavar=metavar, help=text, rich_help_panel="The problem")


def _table(name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False, rich_help_panel="Reading DATA")


_DATA_HELP = (
    f"A LIBSVM file, a table (text or .xlsx), or an example: {', '.join(f'`{name}`' for name in EXAMPLES)}."
)
Text = str | None
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


@dataclass(frozen=True, kw_only=True)
class ProblemOptions:
    """The options as typed. None means not given, so that a built-in example can bring its own value."""

    data: Annotated[str, typer.Argument(metavar="DATA", help=_DATA_HELP, show_default=False)]
    C: Annotated[
        Text,
        _problem("-C --C", "NUMBER", "The penalty, such as 10, 1/4, or inf for the hard margin. Default 1."),
    ] = None
    kernel: Annotated[
        Text,
        _problem(
            "--kernel", "NAME", "linear (default), rbf, poly, laplacian, sigmoid, precomputed or spectrum."
        ),
    ] = None
    gamma: Annotated[Text, _problem("--gamma", "NUMBER", "A number, scale (default) or auto.")] = None
    degree: Annotated[int | None, _problem("--degree", "N", "The degree of poly. Default 3.")] = None
    coef0: Annotated[Text, _problem("--coef0", "NUMBER", "The constant in poly and sigmoid. Default 0.")] = (
        None
    )
    k: Annotated[int | None, _problem("--word-length", "N", "The k of spectrum. Default 3.")] = None
    model: Annotated[
        Text, _problem("--model", "NAME", "svc (default), nu_svc, svr, nu_svr or one_class.")
    ] = None
    nu: Annotated[Text, _problem("--nu", "NUMBER", "For nu_svc, nu_svr and one_class. Default 0.5.")] = None
    epsilon: Annotated[Text, _problem("--epsilon", "NUMBER", "The tube of svr. Default 0.1.")] = None
    loss: Annotated[Text, _problem("--loss", "NAME", "hinge (default) or squared_hinge.")] = None
    intercept: Annotated[Text, _problem("--intercept", "NAME", "free (default), absent or penalised.")] = None
    label: Annotated[Text, _table("--label", "COLUMN", "By name, or number from 1. Default: the last.")] = (
        None
    )
    no_label: Annotated[bool, _table("--no-label", None, "The table has no label column.")] = False
    features: Annotated[Text, _table("--features", "COLUMNS", "Such as density,3-5. Default: the rest.")] = (
        None
    )
    positive: Annotated[Text, _table("--positive", "CLASS", "The +1 class. Default: the greater label.")] = (
        None
    )
    header: Annotated[bool | None, _table("--header/--no-header", None, "If that is ambiguous.")] = None
    decimal: Annotated[Text, _table("--decimal", "MARK", "Point or comma, if that is ambiguous.")] = None
    sheet: Annotated[Text, _table("--sheet", "NAME", "If a workbook has several tables.")] = None


def with_problem_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of ProblemOptions in place of the command's parameter `options`."""
    shared = inspect.signature(ProblemOptions).parameters
    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, own in inspect.signature(command).parameters.items()
        for parameter in (shared.values() if name == "options" else [own])
    ]

    @functools.wraps(command)
    def run(**given: Any) -> None:
        options = ProblemOptions(**{name: given.pop(name) for name in shared})
        command(options=options, **given)

    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run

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

from ..io.examples import EXAMPLES


def _problem(name: str, metavar: str, text: str) -> Any:
    return typer.Option(*name.split(), metavar=metavar, help=text, rich_help_panel="The problem")


def _table(name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False, rich_help_panel="Reading DATA")


_DATA_HELP = (
    f"A LIBSVM file, a table (text or .xlsx), or an example: {', '.join(f'`{name}`' for name in EXAMPLES)}."
)
_KERNEL_HELP = "linear (default), rbf, poly, laplacian, sigmoid, precomputed or spectrum."
_MODEL_HELP = "svc (default), nu_svc, svr, nu_svr or one_class."
_METHOD_HELP = "auto, hard_margin, soft_margin, dual, smo or textbook_smo."

DEFAULT_TOL = 1e-9

Text = str | None
Method = Annotated[
    str, typer.Option(metavar="NAME", help=_METHOD_HELP, callback=lambda name: name.lower().replace("-", "_"))
]
Tol = Annotated[float, typer.Option(metavar="GAP", help="The relative duality gap to reach.")]
AllowIndefinite = Annotated[
    bool, typer.Option("--allow-indefinite", help="Accept a stationary point of an indefinite kernel.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


@dataclass(frozen=True, kw_only=True)
class ProblemOptions:
    """The options as typed. None means not given, so that a built-in example can bring its own value."""

    data: Annotated[str, typer.Argument(metavar="DATA", help=_DATA_HELP, show_default=False)]

    C: Annotated[Text, _problem("-C --C", "NUMBER", "Such as 1 (default), 1/4, or inf: hard margin.")] = None
    kernel: Annotated[Text, _problem("--kernel", "NAME", _KERNEL_HELP)] = None
    gamma: Annotated[Text, _problem("--gamma", "NUMBER", "A number, scale (default) or auto.")] = None
    degree: Annotated[int | None, _problem("--degree", "N", "For poly. Default 3.")] = None
    coef0: Annotated[Text, _problem("--coef0", "NUMBER", "For poly and sigmoid. Default 0.")] = None
    k: Annotated[int | None, _problem("--word-length", "N", "For spectrum. Default 3.")] = None
    model: Annotated[Text, _problem("--model", "NAME", _MODEL_HELP)] = None
    nu: Annotated[Text, _problem("--nu", "NUMBER", "For nu_svc, nu_svr and one_class. Default 0.5.")] = None
    epsilon: Annotated[Text, _problem("--epsilon", "NUMBER", "The tube of svr. Default 0.1.")] = None
    loss: Annotated[Text, _problem("--loss", "NAME", "hinge (default) or squared_hinge.")] = None
    intercept: Annotated[Text, _problem("--intercept", "NAME", "free (default), absent or penalised.")] = None

    label: Annotated[Text, _table("--label", "COLUMN", "A name or number. Default: the last.")] = None
    no_label: Annotated[bool, _table("--no-label", None, "The table has no label column.")] = False
    features: Annotated[Text, _table("--features", "COLUMNS", "Such as age,3-5. Default: the rest.")] = None
    positive: Annotated[Text, _table("--positive", "CLASS", "The +1 class. Default: the greater.")] = None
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

"""`svmqp audit`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from . import VERDICT_STATUS
from .options import Json, ProblemOptions, with_problem_options
from .output import print_json, working

if TYPE_CHECKING:
    from ..oracle import Finding
    from .task import Task

ModelFile = Annotated[
    str, typer.Argument(metavar="MODEL", help="A LIBSVM model file, or a JSON answer.", show_default=False)
]
Tolerance = Annotated[
    float | None,
    typer.Option(
        "--tol", metavar="NUMBER", help="The solver's stopping tolerance. Default: the file's, or 1e-3."
    ),
]
Weights = Annotated[
    list[str] | None,
    typer.Option("--weight", metavar="CLASS=FACTOR", help="Multiplies C in one class, like svm-train's -w."),
]


@with_problem_options
def audit(
    path: ModelFile,
    options: ProblemOptions,
    tol: Tolerance = None,
    weight: Weights = None,
    as_json: Json = False,
) -> None:
    """Judge another solver's model on its training data, and say what is wrong with it.

    A LIBSVM model file names its own kernel and model, but not C, nu, epsilon or class weights.
    """
    from ..io.files import read_text

    with working("Auditing"):
        text = read_text(path)
        judge = _audit_answer if "{" in text or "[" in text else _audit_model  # a model has no bracket
        task, finding = judge(path, text, options, tol, weight or [])
    if as_json:
        print_json({"data": task.as_dict(), **finding.as_dict()})
    else:
        typer.echo(f"{task}\n\n{finding}")
    raise typer.Exit(VERDICT_STATUS[finding.verdict])


def _audit_answer(
    path: str, text: str, options: ProblemOptions, tol: float | None, weights: list[str]
) -> tuple["Task", "Finding"]:
    from ..answer import Answer
    from ..io.answer import parse_answer
    from ..io.files import naming
    from ..oracle import audit_answer
    from ..oracle.standards import USUAL_TOL
    from .task import load

    with naming(path):
        given = parse_answer(text)
    task = load(options)
    problem = task.problem()
    if factors := _class_weights(task, weights):
        problem = problem.replace(sample_weight=[factors.get(label, 1) for label in task.dataset.y])
    answer = Answer(given.alpha, given.b, given.w)  # type: ignore[arg-type]
    return task, audit_answer(problem, answer, (given.tol or USUAL_TOL) if tol is None else tol)


def _audit_model(
    path: str, text: str, options: ProblemOptions, tol: float | None, weights: list[str]
) -> tuple["Task", "Finding"]:
    """Kernel options that were typed state what the model should have used; the others are the file's."""
    from .. import oracle
    from ..io.files import naming
    from ..io.libsvm_model import KERNEL_PARAMETERS, parse_model
    from ..oracle.from_libsvm import MODELS
    from .task import load

    with naming(path):
        model = parse_model(text)
    kind = MODELS.get(model.svm_type, model.svm_type)
    stored = {name: getattr(model, name) for name in KERNEL_PARAMETERS[model.kernel_type]}
    stored = {name: value if name == "degree" else repr(value) for name, value in stored.items()}
    stored |= {"kernel": model.kernel_type, "model": kind}
    untyped = {name: value for name, value in stored.items() if getattr(options, name) is None}
    task = load(replace(options, **untyped))
    for name, value in {"model": kind, "loss": "hinge", "intercept": "free"}.items():
        if (asked := task.arguments.get(name, value)) != value:
            raise InputError(f"{path} is a LIBSVM model whose {name} is {value}, not {asked}.")
    first = task.dataset.first_index  # the data may use index 0 where no support vector does
    if first not in (None, model.first_index) and model.kernel_type != "precomputed":
        with naming(path):
            model = parse_model(text, first_index=first)
    stated = {name: task.arguments.get(name) for name in ("C", "nu", "epsilon", "kernel")}
    factors = _class_weights(task, weights) or None
    return task, oracle.audit(model, task.dataset.X, task.dataset.y, class_weight=factors, tol=tol, **stated)


def _class_weights(task: "Task", weights: list[str]) -> dict[object, float]:
    """Each --weight, by the label that its class has in y."""
    from ..io.dataset import label_text, listing

    labels = dict(zip(task.classes, sorted(set(task.dataset.y)), strict=True)) if task.classes else {}
    factors: dict[object, float] = {}
    for weight in weights:
        name, _, factor = (word.strip() for word in weight.rpartition("="))
        try:
            factors[labels[name if name in labels else label_text(float(name))]] = float(factor)
        except (KeyError, ValueError):
            classes = listing(list(labels)) or "this model has none"
            raise InputError(
                f"--weight takes CLASS=FACTOR, not {weight!r}. The classes: {classes}."
            ) from None
    return factors

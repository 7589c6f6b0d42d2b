"""`svmqp audit`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from svmqp.cli import VERDICT_STATUS
from svmqp.cli.options import Json, ProblemOptions, with_problem_options
from svmqp.cli.output import print_json, working
from svmqp.errors import InputError

if TYPE_CHECKING:
    from svmqp.cli.task import Task
    from svmqp.oracle import Finding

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
    from svmqp.io.files import read_text

    with working("Auditing"):
        text = read_text(path)
        judge = _audit_answer if text.lstrip().startswith(("{", "[")) else _audit_model
        task, finding = judge(path, text, options, tol, weight or [])
    if as_json:
        print_json({"data": task.as_dict(), **finding.as_dict()})
    else:
        typer.echo(f"{task}\n\n{finding}")
    raise typer.Exit(VERDICT_STATUS[finding.verdict])


def _audit_answer(
    path: str, text: str, options: ProblemOptions, tol: float | None, weights: list[str]
) -> tuple["Task", "Finding"]:
    from svmqp.answer import Answer
    from svmqp.cli.task import load
    from svmqp.io.answer import parse_answer
    from svmqp.io.files import naming
    from svmqp.oracle import audit_answer
    from svmqp.oracle.standards import USUAL_TOL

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
    from svmqp import oracle
    from svmqp.cli.task import load
    from svmqp.io.files import naming
    from svmqp.io.libsvm_model import KERNEL_PARAMETERS, parse_model
    from svmqp.oracle.from_libsvm import MODELS

    with naming(path):
        model = parse_model(text)
    kind = MODELS.get(model.svm_type, model.svm_type)
    stored = {name: getattr(model, name) for name in KERNEL_PARAMETERS[model.kernel_type]}
    stored = {name: value if name == "degree" else repr(value) for name, value in stored.items()}
    stored |= {"kernel": model.kernel_type, "model": kind}
    task = load(
        replace(options, **{name: value for name, value in stored.items() if getattr(options, name) is None})
    )
    for name, value in {"model": kind, "loss": "hinge", "intercept": "free"}.items():
        if (asked := task.arguments.get(name, value)) != value:
            raise InputError(f"{path} is a LIBSVM model whose {name} is {value}, not {asked}.")
    if (first := task.dataset.first_index) not in (
        None,
        model.first_index,
    ) and model.kernel_type != "precomputed":
        with naming(path):
            model = parse_model(text, first_index=first)
    stated = {name: task.arguments.get(name) for name in ("C", "nu", "epsilon", "kernel")}
    factors = _class_weights(task, weights) or None
    return task, oracle.audit(model, task.dataset.X, task.dataset.y, class_weight=factors, tol=tol, **stated)


def _class_weights(task: "Task", weights: list[str]) -> dict[object, float]:
    """Each --weight, by the label that its class has in y."""
    from svmqp.io.dataset import label_text, listing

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

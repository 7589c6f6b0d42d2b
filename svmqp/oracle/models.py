"""`audit`: hold each decision function of a fitted model to its solver's own stopping rule."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..answer import Answer
from ..errors import InputError
from ..io.dataset import listing
from ..problem import Problem, as_kernel
from ..report import Check
from .findings import Finding, badness
from .fitted import Fitted, Part
from .standards import GRACE, USUAL_TOL, Standard, adding, sensitivity
from .training import Training, read
from .verification import check_tol, finding

FLOAT32 = 2.0**-24  # the relative error of a kernel value in LIBSVM's cache


def audit(
    model: Any,
    X: Any,
    y: Any = None,
    sample_weight: Any = None,
    *,
    C: float | None = None,
    nu: float | None = None,
    epsilon: float | None = None,
    kernel: Any = None,
    class_weight: dict[Any, float] | None = None,
    tol: float | None = None,
) -> Finding:
    """Whether a fitted model meets its own stopping tolerance, within a factor of ten, on its training data.

    `model` is an estimator with scikit-learn's attributes (also inside a Pipeline), the path of a LIBSVM
    model file, or a model of the `libsvm` package. The options state what it should have solved. They
    default to the model's own values and, where it keeps none, to those of svm-train.

    >>> from sklearn.svm import SVC
    >>> X, y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
    >>> audit(SVC().fit(X, y), X, y).verdict
    'pass'
    """
    training = read(model, X, y, sample_weight, class_weighted=class_weight is not None)
    fitted, stated = training.fitted, {"C": C, "nu": nu, "epsilon": epsilon}
    fitted = replace(
        fitted,
        arguments=fitted.arguments | {name: value for name, value in stated.items() if value is not None},
        kernel=fitted.kernel if kernel is None else as_kernel(kernel).resolved(training.X),
        tol=check_tol(fitted.tol if tol is None else tol),
        class_weight=fitted.class_weight if class_weight is None else check_weights(class_weight, fitted),
    )
    training = replace(training, fitted=fitted)
    judged = [judge(training, part) for part in fitted.parts]
    worst, standard = max(judged, key=lambda pair: badness(pair[0]))
    diagnosis = finding(worst.problem, worst.answer, worst, standard, search=True).diagnosis
    explained = replace(worst, diagnosis=diagnosis)
    parts = tuple(explained if part is worst else part for part, _ in judged)
    return replace(explained, parts=parts) if len(parts) > 1 else explained


def check_weights(class_weight: Any, fitted: Fitted) -> dict[Any, float]:
    classes = [] if fitted.classes is None else np.asarray(fitted.classes).tolist()
    if not isinstance(class_weight, dict) or not set(class_weight) <= set(classes):
        raise InputError(f"class_weight must map the model's classes ({listing(classes)}) to numbers")
    return class_weight


@np.errstate(all="ignore")
def judge(training: Training, part: Part) -> tuple[Finding, Standard]:
    """The finding on one decision function, before any search for a diagnosis."""
    fitted, (problem, rows) = training.fitted, training.problem(part)
    answer, drift = training.answer(part, problem, rows)
    standard, notes = promise(fitted, problem, answer), list(fitted.notes)
    report = standard.judge(problem, answer)
    if drift:
        report = adding(report, Check("support_vectors", drift, standard.limit))
    report = standard.settle(problem, answer, report)
    if standard.limit > GRACE * fitted.tol:
        notes.append("the limit is more than ten times tol, since LIBSVM keeps kernel values in float32")
    if not problem.kernel.valid:
        notes.append("the gap, and optimality itself, follow only if this kernel is positive semidefinite")
    against = "the rest" if part.negative is None else part.negative
    name = f"{part.positive} against {against}" if len(fitted.parts) > 1 else ""
    found = finding(problem, answer, report, standard, search=False)
    return replace(found, rows=rows, name=name, notes=tuple(notes)), standard


def promise(fitted: Fitted, problem: Problem, answer: Answer) -> Standard:
    """Ten times the solver's tolerance, in the solver's own terms."""
    limit = GRACE * fitted.tol
    if fitted.stops_on == "gradient":  # LIBLINEAR tightens its tolerance by the smaller class's share
        signs = problem.y[problem.sample_weight > 0]
        limit *= min(np.mean(signs > 0), np.mean(signs < 0))
    elif fitted.stops_on == "kkt_violation" and answer.alpha is not None and fitted.tol < USUAL_TOL:
        # A tolerance below the rounding of the cache cannot be met, so it counts as that rounding.
        limit = max(limit, min(FLOAT32 * sensitivity(problem, answer.alpha), GRACE * USUAL_TOL))
    return Standard(fitted.stops_on, float(limit))

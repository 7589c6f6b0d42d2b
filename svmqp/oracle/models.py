"""`audit`: restate each decision function of a fitted model as a problem and an answer, and judge it."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from .. import inputs
from ..answer import Answer
from ..errors import InputError
from ..io.dataset import listing
from ..io.libsvm_model import LibsvmModel, read_model
from ..judge.verdict import ratio
from ..kernels.matrix import KernelMatrix
from ..kernels.rows import Array, Matrix, dense
from ..problem import Problem, as_kernel, read_weights
from ..report import Check
from . import from_libsvm, from_sklearn
from .findings import Finding, badness
from .fitted import Fitted, Part, check_labels
from .matching import Matching, match
from .standards import GRACE, USUAL_TOL, Standard, sensitivity, split
from .verification import check_tol, finding

FLOAT32 = 2.0**-24  # the relative error of a kernel value in LIBSVM's cache
DRIFT_ROWS = 256  # on so many rows the model's own support vectors are compared with the data's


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
    training = read(model, X, y, sample_weight, weighted=class_weight is not None)
    stated = {
        name: value for name, value in {"C": C, "nu": nu, "epsilon": epsilon}.items() if value is not None
    }
    fitted = replace(
        training.fitted,
        arguments=training.fitted.arguments | stated,
        kernel=training.fitted.kernel if kernel is None else as_kernel(kernel).resolved(training.X),
        tol=check_tol(training.fitted.tol if tol is None else tol),
        class_weight=training.fitted.class_weight
        if class_weight is None
        else check_weights(class_weight, training.fitted),
    )
    training = replace(training, fitted=fitted)
    judged = [judge(training, part) for part in fitted.parts]
    worst, standard = max(judged, key=lambda pair: badness(pair[0]))
    explained = finding(worst.problem, worst.answer, worst, standard, search=True)
    explained = replace(worst, diagnosis=explained.diagnosis)
    parts = tuple(explained if part is worst else part for part, _ in judged)
    return replace(explained, parts=parts) if len(parts) > 1 else explained


@dataclass(frozen=True, eq=False)
class Training:
    """A model together with the data that it was fitted to."""

    fitted: Fitted
    X: Matrix
    y: Any
    weights: Array

    @cached_property
    def located(self) -> Array | Matching:
        """The row of each support vector, or a way to find it."""
        fitted, X = self.fitted, self.X
        countings = [np.flatnonzero(self.weights)] * fitted.counts_weighted_rows + [np.arange(X.shape[0])]
        support = (
            fitted.support if fitted.support is not None or fitted.vectors.shape[0] else np.zeros(0, int)
        )
        readings = [
            rows[support]
            for rows in countings
            if support is not None and np.isin(support, np.arange(len(rows))).all()
        ]
        for rows in readings:
            if fitted.vectors is None or not differ(fitted.vectors, X[rows]):
                return rows
        if fitted.vectors is not None and (matching := match(fitted.vectors, X)):
            return matching
        if not readings:
            raise InputError(
                "the model's support vectors are not rows of these data; give those that it was fitted to"
            )
        return readings[0]


def differ(A: Matrix, B: Matrix) -> bool:
    return bool(A.shape[0] and (A != B).sum())


def read(model: Any, X: Any, y: Any, sample_weight: Any, *, weighted: bool) -> Training:
    """Check the data against the model."""
    model, X = from_sklearn.unwrap(model, X)
    if isinstance(model, str | os.PathLike):
        model = read_model(model)
    n = X.shape[0] if getattr(X, "shape", ()) else len(X) if hasattr(X, "__len__") else 0
    if not n:
        raise InputError("X is empty; audit needs the data that the model was fitted to")
    y, weights = None if y is None else inputs.column("y", y, n), read_weights(sample_weight, n)
    if isinstance(model, LibsvmModel) or hasattr(model, "get_sv_coef"):
        stored = isinstance(model, LibsvmModel)
        fitted = from_libsvm.from_file(model) if stored else from_libsvm.from_object(model, weighted=weighted)
        X = fitted.kernel.read(from_libsvm.table(X) if isinstance(X, list) and isinstance(X[0], dict) else X)
        if (
            fitted.vectors is not None and fitted.vectors.shape[1] < X.shape[1]
        ):  # trailing zeros are not written
            V = fitted.vectors
            fitted = replace(
                fitted, vectors=sparse.csr_array((V.data, V.indices, V.indptr), (V.shape[0], X.shape[1]))
            )
    else:
        fitted = from_sklearn.from_estimator(model, y, weights)
        X = fitted.kernel.read(X)
        if (rows := getattr(model, "shape_fit_", [n])[0]) != n:
            raise InputError(
                f"the model was fitted to {rows} rows, but X has {n}; audit needs the training data"
            )
    held = fitted.parts[0].w if fitted.vectors is None else fitted.vectors
    if held is not None and held.shape[0] and held.shape[-1] != X.shape[-1]:
        raise InputError(f"the model has {held.shape[-1]} features, but X has {X.shape[-1]}")
    if fitted.classes is not None:
        check_labels(fitted.classes, y, weights)
    if fitted.vectors is not None:
        alike = sparse.csr_array(fitted.vectors) if sparse.issparse(X) else dense(fitted.vectors)
        fitted = replace(fitted, vectors=alike.astype(float))
    return Training(fitted, X, y, weights)


def check_weights(class_weight: Any, fitted: Fitted) -> dict[Any, float]:
    classes = [] if fitted.classes is None else np.asarray(fitted.classes).tolist()
    if not isinstance(class_weight, dict) or not set(class_weight) <= set(classes):
        raise InputError(
            f"class weights must be a mapping from the model's classes ({listing(classes) or 'it has none'})"
        )
    return class_weight


def state(training: Training, part: Part) -> tuple[Problem, Array]:
    """The problem of one decision function, and which of the rows it has."""
    fitted, X, y, weights = training.fitted, training.X, training.y, training.weights
    rows = np.arange(X.shape[0])
    if fitted.classes is not None:
        factor = fitted.class_weight or {}
        # Against the rest, LIBLINEAR weights only the one class.
        weights = weights * np.where(
            y == part.positive, factor.get(part.positive, 1), factor.get(part.negative, 1)
        )
        if part.negative is None:
            y = np.where(y == part.positive, 1, -1)
        elif not (chosen := (y == part.positive) | (y == part.negative)).all():
            rows = np.flatnonzero(chosen)
            X = X[np.ix_(rows, rows)] if fitted.kernel.name == "precomputed" else X[rows]
            y, weights = y[rows], weights[rows]
    return Problem(X, y, kernel=fitted.kernel, sample_weight=weights, **fitted.arguments), rows


def restate(training: Training, part: Part, problem: Problem, rows: Array) -> tuple[Answer, float]:
    """The answer in svmqp's conventions, and how far the model's own support vectors move its f."""
    sign = -1 if part.negative is not None and part.positive == problem.classes[0] else 1  # type: ignore[index]
    if part.coefficients is None:
        return Answer(None, sign * float(part.b), sign * part.w), 0.0  # type: ignore[arg-type,operator]
    used = part.coefficients != 0
    vectors, coefficients = part.vectors[used], sign * part.coefficients[used]
    if isinstance(training.located, Matching):
        rank = problem.y * (1 if problem.regression else problem.sample_weight)
        positions = training.located.assign(vectors, coefficients, rows, rank)
    else:
        own = training.located[vectors]
        positions = np.searchsorted(rows, own) if np.isin(own, rows).all() else None
    if positions is None:
        raise InputError(
            "the model has support vectors of other classes than y says; give the y that it was fitted to"
        )
    scale = 1.0
    if problem.model == "nu_svc":  # LIBSVM divides the solution by rho, after its stopping test
        scale = ratio(problem.nu * problem.sample_weight.sum(), abs(coefficients).sum())
    beta = np.bincount(positions, scale * coefficients, problem.n)
    w = None if part.w is None or not problem.linear else sign * scale * part.w
    answer = Answer(
        split(problem, beta),
        sign * scale * float(part.b),
        w,
        level=scale if problem.model == "nu_svc" else None,
    )
    if training.fitted.vectors is None:
        return answer, 0.0
    return answer, drift(problem, training.fitted.vectors[vectors], positions, scale * coefficients)


def drift(problem: Problem, vectors: Matrix, positions: Array, coefficients: Array) -> float:
    """The most that f changes, on a sample of rows, between the model's support vectors and the data's."""
    if not differ(vectors, problem.X[positions]):
        return 0.0
    sample = problem.X[:: 1 + problem.n // DRIFT_ROWS]
    indices = np.arange(sample.shape[0]), np.arange(len(positions))
    saved, true = (
        KernelMatrix(problem.kernel, sample, points).times(*indices, coefficients)
        for points in (vectors, problem.X[positions])
    )
    return float(abs(saved - true).max())


@np.errstate(all="ignore")
def judge(training: Training, part: Part) -> tuple[Finding, Standard]:
    """The finding on one decision function, before any search for a diagnosis."""
    fitted, (problem, rows) = training.fitted, state(training, part)
    answer, moved = restate(training, part, problem, rows)
    limit, notes = GRACE * fitted.tol, list(fitted.notes)
    if fitted.stops_on == "gradient":  # LIBLINEAR tightens its tolerance by the smaller class's share
        signs = problem.y[problem.sample_weight > 0]
        limit *= min(np.mean(signs > 0), np.mean(signs < 0))
    elif fitted.stops_on == "kkt_violation" and answer.alpha is not None and fitted.tol < USUAL_TOL:
        floor = min(FLOAT32 * sensitivity(problem, answer.alpha), GRACE * USUAL_TOL)
        if floor > limit:
            limit = floor
            notes.append(
                f"LIBSVM keeps kernel values in float32, so the limit is {floor:.1e}, not ten times tol"
            )
    standard = Standard(fitted.stops_on, float(limit))
    report = standard.judge(problem, answer)
    if moved:
        report = replace(
            report, checks={"support_vectors": Check("support_vectors", moved, limit)} | report.checks
        )
    report = standard.settle(problem, answer, report)
    if not problem.kernel.valid:
        notes.append("the gap, and optimality itself, follow only if this kernel is positive semidefinite")
    against = "the rest" if part.negative is None else part.negative
    name = f"{part.positive} against {against}" if len(fitted.parts) > 1 else ""
    found = finding(problem, answer, report, standard, search=False)
    return replace(found, rows=rows, name=name, notes=tuple(notes)), standard

"""A fitted model beside its training data, restated as problems and answers in svmqp's conventions."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from .. import inputs
from ..answer import Answer
from ..errors import InputError
from ..io.libsvm_model import LibsvmModel, read_model
from ..judge.verdict import ratio
from ..kernels.matrix import KernelMatrix
from ..kernels.rows import Array, Matrix, dense
from ..problem import Problem, read_weights
from . import from_libsvm, from_sklearn
from .answers import split
from .fitted import Fitted, Part, check_labels
from .matching import Matching, match

DRIFT_ROWS = 256  # on so many rows the model's own support vectors are compared with the data's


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
        support, vectors = self.fitted.support, self.fitted.vectors
        countings = [np.arange(len(self.weights))]
        if self.fitted.counts_weighted_rows:
            countings.insert(0, np.flatnonzero(self.weights))
        readings = []
        if support is not None:
            readings = [rows[support] for rows in countings if ((support >= 0) & (support < len(rows))).all()]
        for rows in readings:
            if vectors is None or not differ(vectors, self.X[rows]):
                return rows
        if vectors is not None and (matching := match(vectors, self.X)):
            return matching
        if not readings:
            raise InputError("the model's support vectors are not rows of these data; give its training data")
        return readings[0]

    def problem(self, part: Part) -> tuple[Problem, Array]:
        """The problem of one decision function, and which of the rows it has."""
        fitted, X, y, weights = self.fitted, self.X, self.y, self.weights
        rows = np.arange(len(weights))
        if fitted.classes is not None:
            # Against the rest, LIBLINEAR weights only the one class.
            factors = [(fitted.class_weight or {}).get(label, 1) for label in (part.positive, part.negative)]
            weights = weights * np.where(y == part.positive, *factors)
            if part.negative is None:
                y = np.where(y == part.positive, 1, -1)
            elif not (chosen := (y == part.positive) | (y == part.negative)).all():
                rows = np.flatnonzero(chosen)
                X = X[np.ix_(rows, rows)] if fitted.kernel.name == "precomputed" else X[rows]
                y, weights = y[rows], weights[rows]
        return Problem(X, y, kernel=fitted.kernel, sample_weight=weights, **fitted.arguments), rows

    def answer(self, part: Part, problem: Problem, rows: Array) -> tuple[Answer, float]:
        """The model's answer to that problem, and how far its own support vectors move its f."""
        # A Problem takes the greater label as the positive one.
        scale = -1.0 if part.negative is not None and part.positive < part.negative else 1.0
        if part.coefficients is None:
            return Answer(None, scale * part.b, scale * part.w), 0.0  # type: ignore[arg-type]
        level = None
        if problem.model == "nu_svc":  # LIBSVM divides the solution by rho, after its stopping test
            level = ratio(problem.nu * problem.sample_weight.sum(), abs(part.coefficients).sum())
            scale *= level
        used = part.coefficients != 0
        vectors, coefficients = part.vectors[used], scale * part.coefficients[used]
        positions = self.positions(vectors, coefficients, problem, rows)
        beta = np.zeros(problem.n)
        np.add.at(beta, positions, coefficients)
        w = scale * part.w if part.w is not None and problem.linear else None
        answer = Answer(split(problem, beta), scale * part.b, w, level=level)
        if self.fitted.vectors is None:
            return answer, 0.0
        return answer, drift(problem, self.fitted.vectors[vectors], positions, coefficients)

    def positions(self, vectors: Array, coefficients: Array, problem: Problem, rows: Array) -> Array:
        """Which of the problem's rows these support vectors are."""
        if isinstance(self.located, Matching):
            rank = problem.y * (1 if problem.regression else problem.sample_weight)
            if (found := self.located.assign(vectors, coefficients, rows, rank)) is not None:
                return found
        elif np.isin(self.located[vectors], rows).all():
            return np.searchsorted(rows, self.located[vectors])
        raise InputError("the model's support vectors are of other classes than y says; give its training y")


def differ(A: Matrix, B: Matrix) -> bool:
    return bool(A.shape[0] and (A != B).sum())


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


def read(model: Any, X: Any, y: Any, sample_weight: Any, *, class_weighted: bool) -> Training:
    """Any model that `audit` takes, with its data checked against it."""
    model, X = from_sklearn.unwrap(model, X)
    if not (n := inputs.count_rows(X)):
        raise InputError("X is empty; audit needs the data that the model was fitted to")
    y, weights = None if y is None else inputs.column("y", y, n), read_weights(sample_weight, n)
    if isinstance(model, str | os.PathLike | LibsvmModel):
        fitted = from_libsvm.from_file(model if isinstance(model, LibsvmModel) else read_model(model))
    elif hasattr(model, "get_sv_coef"):
        fitted = from_libsvm.from_object(model, class_weighted=class_weighted)
        X = from_libsvm.table(X) if isinstance(X, list) and isinstance(X[0], dict) else X
    else:
        fitted = from_sklearn.from_estimator(model, y, weights)
    X = fitted.kernel.read(X)
    if (rows := getattr(model, "shape_fit_", [n])[0]) != n:
        raise InputError(f"the model was fitted to {rows} rows, but X has {n}; audit needs the training data")
    if X.ndim == 2 and (features := getattr(model, "n_features_in_", X.shape[1])) != X.shape[1]:
        raise InputError(f"the model has {features} features, but X has {X.shape[1]}")
    if fitted.classes is not None:
        check_labels(fitted.classes, y, weights)
    if fitted.vectors is not None:
        fitted = replace(fitted, vectors=stored_like(X, fitted.vectors))
    return Training(fitted, X, y, weights)


def stored_like(X: Matrix, vectors: Matrix) -> Matrix:
    """The support vectors, dense or sparse as X is. A file leaves out trailing features that are all zero."""
    if vectors.shape[1] > X.shape[1]:
        raise InputError(f"the model has {vectors.shape[1]} features, but X has {X.shape[1]}")
    if vectors.shape[1] < X.shape[1]:
        vectors = sparse.csr_array(vectors, copy=True)
        vectors.resize(vectors.shape[0], X.shape[1])
    return (sparse.csr_array(vectors) if sparse.issparse(X) else dense(vectors)).astype(float)

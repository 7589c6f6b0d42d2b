"""SVC and NuSVC: one two-class problem for each pair of classes, and a vote.

The pairs (i, j), i < j, come in the order (0, 1), (0, 2), ..., (1, 2), ... The support vectors are grouped
by class. In `dual_coef_`, a vector of class i has its coefficient against class j in row j - 1 if j > i,
and in row j otherwise.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from sklearn import svm
from sklearn.base import ClassifierMixin
from sklearn.utils import column_or_1d, compute_class_weight
from sklearn.utils.multiclass import check_classification_targets

from ..errors import InputError
from ..inputs import check_choice, check_number, column
from ..kernels.matrix import KernelMatrix, finite
from ..kernels.rows import Array, Matrix, dense
from .base import KernelMachine, as_input_errors
from .training import Part, Training


@dataclass(kw_only=True, repr=False, eq=False)
class Classifier(ClassifierMixin, KernelMachine):
    """One-against-one classification."""

    class_weight: Any = None
    decision_function_shape: str = "ovr"
    break_ties: bool = False
    probability: Any = svm.SVC().probability  # the default differs between scikit-learn's versions
    random_state: Any = None

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_choice("decision_function_shape", self.decision_function_shape, ("ovr", "ovo"))
        if self.probability and self.probability != "deprecated":
            raise InputError(
                "probability=True is not offered; use"
                f" sklearn.calibration.CalibratedClassifierCV({type(self).__name__}(), ensemble=False)"
            )

    def _divide(self, y: Any, weights: Array) -> tuple[Array, list[Part]]:
        with as_input_errors():
            y = column("y", column_or_1d(y, warn=True), len(weights))
            check_classification_targets(y)
            classes, codes = np.unique(y, return_inverse=True)
            factors = compute_class_weight(self.class_weight, classes=classes, y=y)
        for factor in factors:
            check_number("each class_weight", factor, "finite and >= 0", lambda value: 0 <= value < np.inf)
        weights = weights * factors[codes]
        present = np.flatnonzero(np.bincount(codes, weights))  # a row of weight zero is as good as absent
        if len(present) < 2:
            raise InputError(f"an SVM needs two classes of positive weight, but y has {len(present)} class")
        self.classes_, self.class_weight_ = classes[present], factors[present]
        members = [np.flatnonzero(codes == code) for code in range(len(classes))]
        parts = []
        for i, j in combinations(present, 2):
            rows = np.union1d(members[i], members[j])
            parts.append(Part(rows, y[rows], f"classes {classes[i]} and {classes[j]}"))
        return weights, parts

    def _pack(self, training: Training) -> tuple[Array, Array, Array]:
        k, n = len(self.classes_), len(training.weights)
        coefficients, owner = np.zeros((k - 1, n)), np.full(n, -1)
        pairs = combinations(range(k), 2)
        for (i, j), part, outcome in zip(pairs, training.parts, training.outcomes, strict=True):
            for own, row, chosen in ((i, j - 1, outcome.beta < 0), (j, i, outcome.beta > 0)):
                coefficients[row, part.rows[chosen]] = outcome.beta[chosen]
                owner[part.rows[chosen]] = own
        support = np.argsort(owner, kind="stable")[np.count_nonzero(owner < 0) :]
        return support, np.bincount(owner[support], minlength=k), coefficients[:, support]

    def _sums(self, X: Matrix, points: Matrix, columns: Array) -> Array:
        """Each kernel value is made once, and serves the k - 1 pairs of its support vector's class."""
        if len(self.classes_) == 2:
            return super()._sums(X, points, columns)
        K, rows = KernelMatrix(self._kernel, X, points), np.arange(X.shape[0])
        first, second = np.triu_indices(len(self.classes_), 1)
        sums, ends = np.zeros((len(first), len(rows))), np.cumsum(self.n_support_)[:-1]
        groups = zip(np.split(columns, ends), np.split(dense(self.dual_coef_).T, ends), strict=True)
        for own, (vectors, coefficients) in enumerate(groups):
            sums[(first == own) | (second == own)] += K.times(rows, vectors, coefficients).T
        return finite(sums.T, self._kernel)

    def _tally(self, values: Array, *, strict: bool) -> tuple[Array, Array]:
        """Each class's votes and summed decision values. If `strict`, 0 is a vote for a pair's second."""
        votes, total = np.zeros((2, len(self.classes_), len(values)))
        for (i, j), f in zip(combinations(range(len(self.classes_)), 2), values.T, strict=True):
            won = f > 0 if strict else f >= 0
            votes[i] += won
            votes[j] += ~won
            total[i] += f
            total[j] -= f
        return votes.T, total.T

    def decision_function(self, X: Any) -> Array:
        """With two classes, f(x), which is positive for `classes_[1]`.

        With more, "ovo" gives each pair's f(x), positive for its first class, and "ovr" gives each class's
        votes + s / (3 (|s| + 1)), where s sums its decision values: too little to outweigh a vote.
        """
        values = self._values(X)
        if len(self.classes_) == 2:
            return values[:, 0]
        if self.decision_function_shape == "ovo":
            return values
        votes, total = self._tally(values, strict=False)
        return votes + total / (3 * (abs(total) + 1))

    def predict(self, X: Any) -> Array:
        """The class with the most votes. A tie goes to the first of them, unless `break_ties`."""
        if self.break_ties and self.decision_function_shape == "ovo":
            raise InputError("break_ties must be False when decision_function_shape is 'ovo'")
        scores = self.decision_function(X) if self.break_ties else self._values(X)
        if len(self.classes_) == 2:
            return self.classes_[(scores.ravel() >= 0).astype(int)]
        if not self.break_ties:
            scores, _ = self._tally(scores, strict=True)
        return self.classes_[scores.argmax(axis=1)]


@dataclass(kw_only=True, repr=False, eq=False)
class SVC(Classifier):
    """Minimise |w|^2/2 + sum C_i xi_i subject to y_i f(x_i) >= 1 - xi_i. C = inf is the hard margin.

    >>> SVC(kernel="linear").fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1]).coef_
    array([[0.5, 0.5]])
    """

    C: float = 1.0

    _model, _impl = "svc", "c_svc"


@dataclass(kw_only=True, repr=False, eq=False)
class NuSVC(Classifier):
    """Minimise |w|^2/2 + sum xi_i - nu n rho subject to y_i f(x_i) >= rho - xi_i; then divide f by rho."""

    nu: float = 0.5

    _model, _impl = "nu_svc", "nu_svc"

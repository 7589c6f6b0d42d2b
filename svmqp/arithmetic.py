"""Three arithmetics behind one interface, so that a formula written once runs in each.

Every product comes with its error: an estimate in floating point, and a proved bound in rationals.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from . import rational
from .kernels.matrix import KernelMatrix
from .kernels.rows import Array, Matrix, shifted
from .problem import Problem


@dataclass(frozen=True)
class Floats:
    """float64."""

    name = "float64"
    dtype: ClassVar[Any] = float
    eps: ClassVar[Any] = np.finfo(float).eps

    def number(self, values: Any) -> Any:
        """A number or an array, in this arithmetic."""
        return np.asarray(values, self.dtype)[()]

    def given(self, problem: Problem, name: str) -> Any:
        """One of the problem's arguments."""
        return self.number(getattr(problem, name))

    def points(self, problem: Problem, origin: Array | None, X: Matrix = None) -> Matrix:
        """The rows of X, or of the problem, measured from `origin`."""
        return shifted((problem.X if X is None else X).astype(self.dtype, copy=False), origin)

    def dot(self, M: Matrix, vector: Array) -> tuple[Array, Array]:
        """M @ vector and its error."""
        return M @ vector, (abs(M) @ abs(vector)) * (self.eps * (1 + np.sqrt(len(vector)) / 2))

    def kernel_sum(self, problem: Problem, beta: Array, X: Matrix = None) -> tuple[Array, Array]:
        """sum_j beta_j K(x, x_j) at each row x of X, or of the problem, and its error."""
        X = problem.X if X is None else X
        used = support(beta)
        K = KernelMatrix(problem.kernel, X, problem.X, self.dtype)
        return K.times_with_error(used, beta[used])


@dataclass(frozen=True, eq=False)
class Extended(Floats):
    """The machine's long double. It is slow, so kernel sums use it only on `rows`."""

    name = "long double"
    dtype = np.longdouble
    eps = np.finfo(np.longdouble).eps
    rows: Array

    def kernel_sum(self, problem: Problem, beta: Array, X: Matrix = None) -> tuple[Array, Array]:
        values, errors = map(self.number, Floats().kernel_sum(problem, beta.astype(float), X))
        finer = super().kernel_sum(problem, beta, (problem.X if X is None else X)[self.rows])
        values[self.rows], errors[self.rows] = finer
        return values, errors


@dataclass(frozen=True)
class Rationals:
    """Exact rationals, with balls of `bits` bits for a kernel's exp or tanh."""

    name = "rational"
    eps = 0
    bits: int = 128

    def number(self, values: Any) -> Any:
        return rational.rationals(values)

    def given(self, problem: Problem, name: str) -> Any:
        return rational.given(problem, name)

    def points(self, problem: Problem, origin: Array | None, X: Matrix = None) -> Array:
        points = rational.PreciseMatrix(problem, self.bits, X).A
        return points if origin is None else points - self.number(origin)

    def dot(self, M: Array, vector: Array) -> tuple[Array, Array]:
        return rational.product(M, vector), np.zeros(len(M), object)

    def kernel_sum(self, problem: Problem, beta: Array, X: Matrix = None) -> tuple[Array, Array]:
        used = support(beta)
        rows = np.arange(problem.n if X is None else X.shape[0])
        return rational.PreciseMatrix(problem, self.bits, X).times(rows, used, beta[used])


Arithmetic = Floats | Rationals


def support(beta: Array) -> Array:
    """The rows of beta that are not all zero."""
    return np.flatnonzero((beta != 0).reshape(len(beta), -1).any(axis=1))


def rational_seconds(problem: Problem, support_vectors: Any) -> float:
    """Roughly how long one evaluation of f at every row takes in rationals."""
    features = problem.X.shape[1] if problem.X.ndim == 2 and not problem.kernel.tabulated else 0
    if problem.n * features > rational.MOST_CELLS:
        return np.inf
    per_feature = 1e-6 if problem.kernel.name == "laplacian" else 2e-8
    per_pair = 0 if problem.linear else 3e-6 + features * per_feature
    return problem.n * (4e-6 * features + per_pair * support_vectors + 2e-5)

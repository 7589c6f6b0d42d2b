"""The problem in FLINT's exact rationals. Where a kernel's values are not rational they are balls."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from .errors import TooLargeError
from .kernels import RBF, Laplacian, Linear, Polynomial, Sigmoid
from .kernels.matrix import KernelMatrix, chunks
from .kernels.rows import Array, dense
from .problem import Problem

MOST_CELLS = 5_000_000  # of X, each a Python object
lock = threading.RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Balls of this many bits. FLINT has one precision for the whole process, so threads take turns."""
    with lock, ctx.workprec(bits):
        yield


def rational(value: Any) -> fmpq:
    """A float at its binary value; a Fraction, Decimal or integer at its own."""
    if isinstance(value, fmpq):
        return value
    return fmpq(int(value)) if isinstance(value, np.integer) else fmpq(*value.as_integer_ratio())


def rationals(values: Any) -> Any:
    """`rational` of a number, or of each entry of an array."""
    array = np.asarray(dense(values))
    convert = np.frompyfunc(rational, 1, 1)
    if array.dtype == object or array.size < 64:
        return convert(array)
    distinct, where = np.unique(array, return_inverse=True)
    return convert(distinct)[where].reshape(array.shape)


def fractions(values: Any) -> Any:
    """Rationals as Python's Fractions."""
    return np.frompyfunc(lambda q: Fraction(int(q.numerator), int(q.denominator)), 1, 1)(values)


def given(problem: Problem, name: str) -> Any:
    """An argument of the problem at the value that the user gave."""
    return rationals(problem.written.get(name, getattr(problem, name)))


def matrix(array: Array, kind: Any = fmpq_mat) -> Any:
    """A FLINT matrix; a vector becomes a column."""
    return kind(len(array), array.shape[1] if array.ndim == 2 else 1, array.ravel().tolist())


def entries(M: Any) -> Array:
    return np.fromiter(M.entries(), object).reshape(M.nrows(), M.ncols())


def product(A: Array, B: Array, kind: Any = fmpq_mat) -> Array:
    """A @ B, by FLINT."""
    return entries(matrix(A, kind) * matrix(B, kind)).reshape(len(A), *B.shape[1:])


def middle_and_radius(ball: arb) -> tuple[fmpq, fmpq]:
    """Rationals m and r such that [m - r, m + r] contains the ball."""
    tiny = arb(2) ** (-16 * ctx.prec)  # exp(-1e12) must not become a fraction with 1e12 digits

    def exactly(point: arb) -> fmpq:
        mantissa, exponent = point.man_exp()
        return mantissa * fmpq(2) ** int(exponent)

    radius = exactly((ball.rad() + tiny).upper())
    return (fmpq(0) if abs(ball.mid()) < tiny else exactly(ball.mid())), radius


class PreciseMatrix:
    """K(a_i, x_j) for the rows a_i of A, which are the problem's own unless given.

    The entries are rationals if `exact`, and otherwise balls of `bits` bits. A kernel known only by its
    float64 values is taken at those values.
    """

    def __init__(self, problem: Problem, bits: int, A: Any = None) -> None:
        self.kernel, self.bits = problem.kernel, bits
        self.exact = not isinstance(self.kernel, RBF | Laplacian | Sigmoid)
        self.kind = fmpq_mat if self.exact else arb_mat
        self.table = None
        if self.kernel.name in ("function", "spectrum"):
            self.table = KernelMatrix(self.kernel, problem.X if A is None else A, problem.X)
            return
        if (cells := problem.n * problem.X.shape[1]) > MOST_CELLS:
            raise TooLargeError(f"exact arithmetic takes up to {MOST_CELLS:,} values of X, not {cells:,}")
        self.B = given(problem, "X")
        self.A = self.B if A is None else rationals(A)

    def block(self, rows: Array, columns: Array) -> Array:
        """K[rows][:, columns]."""
        if self.table is not None:
            return rationals(self.table.block(rows, columns))
        A, B = self.A[rows], self.B[columns]
        with precision(self.bits):
            match self.kernel:
                case Linear():
                    return product(A, B.T)
                case Polynomial(degree=degree, gamma=gamma, coef0=coef0):
                    return (product(A, rational(gamma) * B.T) + rational(coef0)) ** degree
                case Sigmoid(gamma=gamma, coef0=coef0):
                    return each(arb.tanh, product(A, rational(gamma) * B.T) + rational(coef0))
                case Laplacian(gamma=gamma):
                    distances = np.array([abs(B - a).sum(axis=1) for a in A]).reshape(len(A), len(B))
                    return each(arb.exp, -rational(gamma) * distances)
                case RBF(gamma=gamma):
                    left = np.c_[A, (A * A).sum(axis=1), np.ones(len(A), int)]
                    right = np.c_[2 * B, -np.ones(len(B), int), -(B * B).sum(axis=1)]
                    return each(arb.exp, product(left, rational(gamma) * right.T))
                case _:
                    return A[:, columns]

    def settle(self, values: Array) -> tuple[Any, ...]:
        """Entries or their sums as rationals, with bounds on their errors."""
        if self.exact:
            return values, np.zeros(values.shape, object)
        with precision(self.bits):
            return np.frompyfunc(middle_and_radius, 1, 2)(values)

    def times(self, rows: Array, columns: Array, beta: Array) -> tuple[Array, Array]:
        """K[rows][:, columns] @ beta in rationals, and a bound on each entry's error."""
        if isinstance(self.kernel, Linear):
            return self.settle(product(self.A[rows], product(self.B[columns].T, beta)))
        with precision(self.bits):
            parts = chunks(len(rows), max(256, 2**18 // max(1, len(columns))))
            sums = [product(self.block(rows[part], columns), beta, self.kind) for part in parts]
        return self.settle(np.concatenate(sums))


def each(function: Any, values: Array) -> Array:
    """A ball around function(value) for each rational value."""
    return np.fromiter(map(function, map(arb, values.flat)), object).reshape(values.shape)

"""Coordinates for phi(x_i): a kernel's own where they are few, else a factor of the Gram matrix."""

import math
from itertools import combinations_with_replacement

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from ..kernels import Polynomial
from ..kernels.matrix import KernelMatrix
from ..kernels.rows import Array, Matrix, dense, shifted, typical_row
from ..problem import Problem

FEW = 200  # this many coordinates are kept even for fewer rows: their Gram matrix would lose the small ones


def centre(problem: Problem) -> Array | None:
    """The origin from which to measure X, where the kernel is linear and a shift changes only b."""
    return typical_row(problem.X) if problem.linear and problem.shift_invariant else None


def used_columns(X: Matrix) -> Array:
    return np.flatnonzero(np.bincount(X.indices, minlength=1) if sparse.issparse(X) else X.any(axis=0))


def dimension(problem: Problem) -> float:
    """How many coordinates phi has; inf if they cannot be written down."""
    kernel = problem.kernel
    if problem.linear:
        return len(used_columns(problem.X))
    if isinstance(kernel, Polynomial) and kernel.valid:
        return math.comb(problem.X.shape[1] + bool(kernel.coef0) + kernel.degree - 1, kernel.degree)
    return math.inf


def monomials(kernel: Polynomial, X: Matrix) -> Array:
    """phi for the polynomial kernel, by the multinomial theorem."""
    base = dense(X) * math.sqrt(kernel.gamma)
    if kernel.coef0:
        base = np.c_[base, np.full(len(base), math.sqrt(kernel.coef0))]
    columns = []
    for factors in combinations_with_replacement(range(base.shape[1]), kernel.degree):
        repeats = math.prod(math.factorial(factors.count(k)) for k in set(factors))
        orders = math.factorial(kernel.degree) // repeats
        columns.append(math.sqrt(orders) * base[:, list(factors)].prod(axis=1))
    return np.array(columns).T


def gram_factor(K: Array, *, centre: bool) -> Array:
    """A Z with as few columns as rounding allows and Z Z' = K, or K measured from the points' mean."""
    noise = 2 * np.finfo(float).eps * abs(K.diagonal()).max()
    if centre:
        K = K - K.mean(axis=0)
        K -= K.mean(axis=1)[:, None]
    R, order, rank, _ = lapack.dpstrf(K, tol=noise)
    return np.triu(R[:rank]).T[np.argsort(order)]


class Space:
    """Z, whose rows are the phi(x_i), and the way back from its coordinates to the problem's."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.origin = problem, centre(problem)
        self.X: Matrix = shifted(problem.X, self.origin)
        self.K = self.columns = None
        few = dimension(problem) <= max(problem.n, FEW)
        if few and isinstance(problem.kernel, Polynomial):
            self.X = monomials(problem.kernel, self.X)
            self.Z = shifted(self.X, typical_row(self.X) if problem.shift_invariant else None)
        elif few:
            self.columns = used_columns(self.X)
            self.Z = self.X if len(self.columns) == self.X.shape[1] else self.X[:, self.columns]
        else:
            self.K = KernelMatrix(problem.kernel, self.X, self.X).square(np.arange(problem.n))
            self.Z = gram_factor(self.K, centre=problem.shift_invariant)

    def model(self, beta: Array, weights: Array) -> tuple[Array | None, Array]:
        """w if the kernel is linear, and each <w, phi(x_i)>. `weights` begins with w in Z's coordinates."""
        if self.K is not None and not self.problem.linear:
            return None, self.K @ beta
        if self.columns is None:
            w = beta @ self.X
        else:
            w = np.bincount(self.columns, weights[: len(self.columns)], self.X.shape[1]).astype(float)
        return w if self.problem.linear else None, self.X @ w

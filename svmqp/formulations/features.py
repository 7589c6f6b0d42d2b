"""How a kernel enters a formulation: the duals need |w|^2, and the primals need coordinates for phi(x_i)."""

from typing import Any

import cvxpy as cp
import numpy as np
from scipy.linalg import lapack

from ..errors import InputError, TooLargeError
from ..kernels.matrix import KernelMatrix
from ..kernels.rows import Array, Matrix
from ..problem import Problem

MOST_DENSE = 3_200  # the side of a dense matrix that CVXPY and Clarabel hold in under 3 GB
EPS = np.finfo(float).eps


def squared_norm(problem: Problem, beta: cp.Expression) -> tuple[cp.Expression, dict[str, Any]]:
    """|w|^2 = beta'K beta for w = sum beta_i phi(x_i), and any constraint that it takes to say so.

    The linear kernel goes through X, since X X' is larger and has half the digits. The multiplier of
    the constraint "weights" is then w, and is more accurate than the sum.
    """
    if not problem.linear:
        return cp.quad_form(beta, cp.psd_wrap(gram(problem))), {}
    w = cp.Variable(problem.X.shape[1], name="w")
    return cp.sum_squares(w), {"weights": problem.X.T @ beta == w}


def features(problem: Problem) -> Matrix:
    """A row phi(x_i) for each point: X itself, or a factor L of the Gram matrix K = L L'."""
    return problem.X if problem.linear else factor(gram(problem))[0]


def gram(problem: Problem) -> Array:
    """K, centred if it is positive only on sum v = 0. Centring changes b and nothing else."""
    K = kernel_matrix(problem)
    return K if problem.kernel.valid or semidefinite(K) else centred(K)


def kernel_matrix(problem: Problem) -> Array:
    """K(x_i, x_j), symmetric to the last digit."""
    if problem.n > MOST_DENSE:
        raise TooLargeError(f"a dense kernel matrix takes up to {MOST_DENSE:,} rows, not {problem.n:,}")
    rows = np.arange(problem.n)
    K = KernelMatrix(problem.kernel, problem.X, problem.X).block(rows, rows)
    K = (K + K.T) / 2
    if not (problem.shift_invariant or problem.kernel.valid or semidefinite(K)):
        raise InputError(f"the kernel {problem.kernel} has no feature map on these data, as this model needs")
    return K


def centred(K: Array) -> Array:
    """The Gram matrix of phi(x_i) - mean phi."""
    mean = K.mean(axis=0)
    return K - np.add.outer(mean, mean) + mean.mean()


def semidefinite(K: Array) -> bool:
    """Whether v'Kv >= 0 for all v, to within the rounding of K."""
    allowance = 8 * len(K) * EPS * abs(K).max() + np.finfo(float).tiny
    return not lapack.dpotrf(K + allowance * np.eye(len(K)))[1]


def factor(K: Array, noise: float = 0.0) -> tuple[Array, Array]:
    """L with K = L L', and the rows `basis` on which L is triangular: Cholesky's method with pivoting.

    It stops where the rest of K is rounding error, or is below `noise`.
    """
    triangle, pivots, rank, _ = lapack.dpstrf(K, tol=max(noise, 16 * EPS * K.diagonal().max()), lower=True)
    L = np.zeros((len(K), max(rank, 1)))  # a variable needs at least one entry
    L[pivots - 1, :rank] = np.tril(triangle[:, :rank])
    return L, pivots[:rank] - 1

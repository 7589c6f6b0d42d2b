"""Showing that a hard margin has no solution, by a point that lies in both classes' convex hulls."""

import time

import numpy as np

from ..arithmetic import Floats
from ..errors import ConvergenceError, NotSeparableError
from ..kernels.matrix import KernelMatrix
from ..kernels.rows import Array, dense, distinct, shifted
from ..problem import Problem
from ..solvers import features, pivoting

MOST_EXACT_ROWS = 100  # a witness on more rows is checked to rounding only
MOST_ENTRIES = 2e7  # of the dense matrix in which a witness is sought


def not_separable(problem: Problem, alpha: Array, qualifier: str = "") -> NotSeparableError:
    """The error for multipliers with sum alpha_i y_i = 0 and sum alpha_i y_i phi(x_i) = 0."""
    witness = (alpha / (alpha.sum() / 2)).astype(float)
    used = np.flatnonzero(witness)
    rows = ", ".join(map(str, used[:8])) + ", ..." * (len(used) > 8)
    return NotSeparableError(
        f"the classes are not separable with the {problem.kernel} kernel: rows {rows} (counted from 0) make a"
        f" point that lies in both convex hulls{qualifier}; use a finite C",
        witness,
    )


def refuse_contradictions(problem: Problem) -> None:
    """One point with both labels. Under a radial kernel nothing else stands in the way."""
    if problem.X.ndim != 2:
        return
    rows = np.flatnonzero(problem.sample_weight)
    first, copy_of = distinct(problem.X[rows])
    twins = rows[first[copy_of]]
    if (clashes := problem.y[rows] != problem.y[twins]).any():
        alpha = np.zeros(problem.n)
        alpha[[rows[clashes][0], twins[clashes][0]]] = 1
        raise not_separable(problem, alpha)


def rising_costs(problem: Problem) -> list[float]:
    """Values of C, from one that suits a clear margin to one past which float64 is of no use."""
    X = shifted(problem.X, features.centre(problem))
    sample = np.arange(0, problem.n, 1 + problem.n // 64)
    size = abs(KernelMatrix(problem.kernel, X, X).diagonal(sample)).max()
    first = 1e4 / (size or 1) / problem.sample_weight[problem.sample_weight > 0].min()
    return [first * 1e4**k for k in range(10 if problem.linear else 4)]


def refuse_overlap(problem: Problem, alpha: Array) -> None:
    """Raise if the support vectors of a soft margin contain a witness."""
    from scipy.optimize import nnls

    rows = np.flatnonzero(alpha)
    X = shifted(problem.X, features.centre(problem))
    columns = features.used_columns(X[rows]) if problem.linear else rows
    if problem.kernel.radial or not len(rows) * len(columns) > 0:
        return
    if len(rows) * len(columns) > MOST_ENTRIES:
        most = int(MOST_ENTRIES / len(columns) if problem.linear else MOST_ENTRIES**0.5)
        rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    if problem.linear:
        Z = dense(X[rows][:, columns])
        Z = Z / np.maximum(abs(Z).max(axis=0), 1e-300)
    else:
        Z = features.gram_factor(KernelMatrix(problem.kernel, X, X).block(rows, rows), centre=True)
        Z /= abs(Z).max(initial=1e-300)
    y = problem.y[rows]
    try:
        weights, residual = nnls(np.vstack([Z.T * y, y > 0, y < 0]), np.r_[np.zeros(Z.shape[1]), 1, 1])
    except RuntimeError:  # its iteration limit
        return
    if residual > (1e-13 if problem.linear else 1e-7):
        return
    witness = np.bincount(rows, weights, problem.n)
    if not problem.kernel.tabulated and np.count_nonzero(witness) <= MOST_EXACT_ROWS:
        refuse_exactly(problem, witness)
        return
    values, errors = Floats().kernel_sum(problem, witness * problem.y)
    if problem.linear or (witness * problem.y) @ values <= 4 * witness @ errors:
        raise not_separable(problem, witness, ", to within rounding")


def refuse_exactly(problem: Problem, witness: Array) -> None:
    """Raise if the rows of an approximate witness are not separable in exact arithmetic."""
    rows = np.flatnonzero(witness)
    try:
        pivoting.answer(problem.subset(rows), witness[rows] * 1e60, 128, time.monotonic() + 30)
    except pivoting.Unbounded as ray:
        alpha = np.zeros(problem.n, object)
        alpha[rows] = ray.alpha
        raise not_separable(problem, alpha) from None
    except ConvergenceError:
        return

"""Where a solution's points, margins and slacks lie in the plane. Nothing here draws."""

import numpy as np

from ..errors import InputError
from ..kernels import Precomputed
from ..kernels.matrix import KernelMatrix
from ..kernels.rows import Array, dense
from ..problem import Problem
from ..solution import Solution

FLAT = 1e-6  # what an interior-point answer leaves of a w that is 0, relative to its terms


def drawable(problem: Problem) -> bool:
    """Whether the data and the solution fit in a plane."""
    spatial = problem.X.ndim == 2 and not isinstance(problem.kernel, Precomputed)
    return spatial and problem.X.shape[1] <= (1 if problem.regression else 2)


def positions(problem: Problem) -> Array:
    """Where each row is drawn: at x, or with one feature at (x, y)."""
    if not drawable(problem):
        raise InputError(
            f"only one or two numeric features (one, for regression) fit in a plane, not {problem}; "
            "plot.margins draws any solution"
        )
    X = dense(problem.X)
    return X if X.shape[1] == 2 else np.c_[X, problem.y * (problem.model != "one_class")]


def constant(solution: Solution) -> bool:
    """Whether w = 0: f is flat, and that because the terms of w cancel, not because C is tiny."""
    problem, values = solution.problem, solution.report.decision_values
    if np.ptp(values) > FLAT * max(abs(values).max(), level(solution)):
        return False
    squares = KernelMatrix(problem.kernel, problem.X, problem.X).diagonal(np.arange(problem.n))
    return bool(solution.norm_w <= FLAT * abs(solution.beta) @ np.sqrt(abs(squares)))


def level(solution: Solution) -> float:
    """The value of |f| on the margins."""
    return {"svc": 1.0, "nu_svc": solution.rho}.get(solution.problem.model) or 0.0


def feet(solution: Solution) -> Array:
    """Where each row's slack ends, x_i + y_i xi_i w / |w|^2. With a kernel or w = 0 that is nowhere else."""
    problem, X = solution.problem, positions(solution.problem)
    if solution.w is None or problem.classes is None or constant(solution):
        return X
    return X + np.outer(problem.y * solution.xi, solution.w) / solution.norm_w**2

"""Solutions of the problems that the judge does not cover, each checked by its own optimality condition."""

import cvxpy as cp
import numpy as np
from scipy.special import expit

from ..errors import ConvergenceError
from ..formulations import Formulation, enclosing_ball, l1_penalty, smooth_losses
from ..kernels.rows import Array
from ..problem import Problem

TOLERANCE = 1e-4  # on data of unit size, far below the width of a drawn line


def solved(formulation: Formulation) -> dict[str, Array]:
    """The values of the variables, and the multipliers of the constraints, by name."""
    formulation.program.solve(cp.CLARABEL, tol_gap_abs=1e-11, tol_gap_rel=1e-11, tol_feas=1e-10)
    values = {name: variable.value for name, variable in formulation.variables.items()}
    values |= {name: constraint.dual_value for name, constraint in formulation.constraints.items()}
    return {name: np.asarray(value, float) for name, value in values.items()}


def require_zero(what: str, *residuals: float) -> None:
    if not np.abs(residuals).max() <= TOLERANCE:
        raise ConvergenceError(
            f"the {what} misses its optimality conditions by {np.abs(residuals).max():.1e}"
        )


def smooth_fit(problem: Problem, loss: str) -> tuple[Array, float]:
    """w and b under a smooth loss. The gradient vanishes: w = sum a_i y_i x_i for a_i = -C_i loss'(m_i)."""
    found = solved(smooth_losses.build(problem, loss))
    X, y, w, b = problem.X, problem.y, found["w"], float(found["b"])
    beta = y * problem.bounds * (np.exp if loss == "exponential" else expit)(-y * (X @ w + b))
    require_zero(f"fit with {loss} loss", *(w - X.T @ beta), beta.sum())
    return w, b


def l1_fit(problem: Problem) -> Array:
    """w under the L1 penalty. It attains the dual's sum alpha_i, where |sum alpha_i y_i x_i|_inf <= 1."""
    found = solved(l1_penalty.build(problem))
    X, y, w, alpha = problem.X, problem.y, found["w"], np.clip(found["margin"], 0, problem.bounds)
    primal = abs(w).sum() + problem.bounds @ np.maximum(1 - y * (X @ w + found["b"]), 0)
    require_zero("L1 fit", primal - alpha.sum(), alpha @ y, max(abs(X.T @ (alpha * y)).max() - 1, 0))
    return w


def smallest_ball(problem: Problem) -> tuple[Array, float]:
    """The centre and radius. Every weighted variance of the points is at most r^2, and one attains it."""
    found = solved(enclosing_ball.build(problem))
    X, centre, weights = problem.X, found["centre"].ravel(), np.maximum(found["inside"], 0)
    radius = np.linalg.norm(X - centre, axis=1).max()
    require_zero("enclosing ball", radius**2 - np.trace(np.cov(X.T, aweights=weights, ddof=0)))
    return centre, radius

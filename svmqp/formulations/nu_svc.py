"""nu-SVC, with row weights s_i that sum to S.

    minimise    |w|^2/2 + sum s_i xi_i - nu S rho       maximise    -|sum alpha_i y_i phi(x_i)|^2/2
    subject to  y_i f(x_i) >= rho - xi_i                subject to  0 <= alpha_i <= s_i
                xi_i >= 0                                           sum alpha_i y_i = 0,  sum alpha_i = nu S

The multipliers of the dual's equalities are b and -rho.
"""

import cvxpy as cp

from ..problem import Problem
from .features import features, squared_norm
from .formulation import Formulation


def primal(problem: Problem) -> Formulation:
    """The soft margin, with the margin rho a variable that is rewarded."""
    X, y, s = features(problem), problem.y, problem.sample_weight

    w = cp.Variable(X.shape[1], name="w")
    b = cp.Variable(name="b")
    rho = cp.Variable(name="rho")
    xi = cp.Variable(problem.n, name="xi")

    objective = cp.Minimize(cp.sum_squares(w) / 2 + s @ xi - problem.nu * s.sum() * rho)
    constraints = {
        "margin": cp.multiply(y, X @ w + b) >= rho - xi,
        "slack": xi >= 0,
    }
    return Formulation.of(objective, constraints)


def dual(problem: Problem) -> Formulation:
    """The nearest points of the two classes' reduced convex hulls."""
    y, s = problem.y, problem.sample_weight

    alpha = cp.Variable(problem.n, name="alpha")
    double_sum, definition_of_w = squared_norm(problem, cp.multiply(alpha, y))

    constraints = {
        "lower": alpha >= 0,
        "upper": alpha <= s,
        "balance": alpha @ y == 0,
        "total": cp.sum(alpha) == problem.nu * s.sum(),
    }
    return Formulation.of(cp.Maximize(-double_sum / 2), constraints | definition_of_w)

"""The one-class SVM, with row weights s_i that sum to S.

    minimise    |w|^2/2 + sum s_i xi_i + nu S b         maximise    -|sum alpha_i phi(x_i)|^2/2
    subject to  f(x_i) >= -xi_i                         subject to  0 <= alpha_i <= s_i
                xi_i >= 0                                           sum alpha_i = nu S

The multiplier of the dual's equality is b.
"""

import cvxpy as cp

from ..problem import Problem
from .features import features, squared_norm
from .formulation import Formulation


def primal(problem: Problem) -> Formulation:
    """The hyperplane furthest from the origin that has most of the data beyond it."""
    X, s = features(problem), problem.sample_weight

    w = cp.Variable(X.shape[1], name="w")
    b = cp.Variable(name="b")
    xi = cp.Variable(problem.n, name="xi")

    objective = cp.Minimize(cp.sum_squares(w) / 2 + s @ xi + problem.nu * s.sum() * b)
    constraints = {
        "margin": X @ w + b >= -xi,
        "slack": xi >= 0,
    }
    return Formulation.of(objective, constraints)


def dual(problem: Problem) -> Formulation:
    """The point of the data's reduced convex hull that is nearest to the origin."""
    s = problem.sample_weight

    alpha = cp.Variable(problem.n, name="alpha")
    double_sum, definition_of_w = squared_norm(problem, alpha)

    constraints = {
        "lower": alpha >= 0,
        "upper": alpha <= s,
        "balance": cp.sum(alpha) == problem.nu * s.sum(),
    }
    return Formulation.of(cp.Maximize(-double_sum / 2), constraints | definition_of_w)

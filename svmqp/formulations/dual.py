"""The kernel dual.

    maximise    sum alpha_i - sum sum alpha_i alpha_j y_i y_j K(x_i, x_j) / 2
    subject to  0 <= alpha_i <= C_i
                sum alpha_i y_i = 0

The multiplier of the equality is b, and those of the upper bounds are xi. C = inf is the hard margin.
"""

import cvxpy as cp

from ..problem import Problem
from .features import squared_norm
from .formulation import Formulation


def build(problem: Problem) -> Formulation:
    """The dual. Its double sum is |w|^2, for w = sum alpha_i y_i phi(x_i)."""
    y, C = problem.y, problem.bounds

    alpha = cp.Variable(problem.n, name="alpha")
    double_sum, definition_of_w = squared_norm(problem, cp.multiply(alpha, y))

    objective = cp.Maximize(cp.sum(alpha) - double_sum / 2)
    constraints = {
        "lower": alpha >= 0,
        "upper": alpha <= C,
        "balance": alpha @ y == 0,
    }
    return Formulation.of(objective, constraints | definition_of_w)

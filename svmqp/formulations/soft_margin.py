"""The soft-margin primal.

    minimise    |w|^2 / 2 + sum C_i xi_i
    subject to  y_i (<w, x_i> + b) >= 1 - xi_i
                xi_i >= 0

The multipliers of the two constraints are alpha and mu. With a kernel, x_i stands for phi(x_i).
"""

import cvxpy as cp

from ..problem import Problem
from .features import features
from .formulation import Formulation


def build(problem: Problem) -> Formulation:
    """A wide margin, where row i pays C_i for each unit by which it falls short."""
    X, y, C = features(problem), problem.y, problem.bounds

    w = cp.Variable(X.shape[1], name="w")
    b = cp.Variable(name="b")
    xi = cp.Variable(problem.n, name="xi")

    objective = cp.Minimize(cp.sum_squares(w) / 2 + C @ xi)
    constraints = {
        "margin": cp.multiply(y, X @ w + b) >= 1 - xi,
        "slack": xi >= 0,
    }
    return Formulation.of(objective, constraints)

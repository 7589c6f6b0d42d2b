"""The soft margin with an L1 penalty, a linear programme.

    minimise    |w|_1 + sum C_i xi_i
    subject to  y_i (<w, x_i> + b) >= 1 - xi_i
                xi_i >= 0

The L1 norm depends on the coordinates, so this has no kernel form.
"""

import cvxpy as cp

from ..errors import InputError
from ..problem import Problem
from .formulation import Formulation


def build(problem: Problem) -> Formulation:
    """A margin that pays for each weight by its size, which tends to leave some at zero."""
    if problem.hard or not problem.linear:
        raise InputError(f"the L1 penalty needs the linear kernel and a finite C, not {problem}")
    X, y, C = problem.X, problem.y, problem.bounds

    w = cp.Variable(X.shape[1], name="w")
    b = cp.Variable(name="b")
    xi = cp.Variable(problem.n, name="xi")

    objective = cp.Minimize(cp.norm1(w) + C @ xi)
    constraints = {
        "margin": cp.multiply(y, X @ w + b) >= 1 - xi,
        "slack": xi >= 0,
    }
    return Formulation.of(objective, constraints)

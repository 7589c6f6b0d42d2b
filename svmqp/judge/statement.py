"""Each model, stated from the primal side. All five have the form

    minimise    |w|^2/2 + price b - reward level + sum cost_j xi_j
    subject to  sign_j f(x_row_j) >= target_j + level - xi_j,   xi_j >= 0,

so the dual's feasible set is 0 <= alpha_j <= cost_j, sum sign_j alpha_j = price, and, where the level is a
variable, sum alpha_j = reward. The solvers have their own reduction and never read this one.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arithmetic import Arithmetic
from ..kernels.rows import Array
from ..problem import Problem


@dataclass(frozen=True, eq=False)
class Statement:
    """The margin constraints of a problem, in some arithmetic."""

    row: Array
    sign: Array
    target: Array
    cost: Array  # for the hard margin, only whether it is zero matters
    boxed: Array  # where alpha_j <= cost_j applies: not under the hard margin or the squared hinge
    price: Any = 0
    reward: Any = None  # None where the level is fixed at zero


def state(problem: Problem, arithmetic: Arithmetic, base: float = 0.0) -> Statement:
    """For regression, y and b are measured from `base`."""
    row, weight = np.arange(problem.n), arithmetic.given(problem, "sample_weight")
    cost = weight if problem.hard else arithmetic.given(problem, "C") * weight
    share = arithmetic.given(problem, "nu") * cost.sum()
    boxed = (problem.sample_weight == 0) | (not problem.hard and problem.loss == "hinge")

    if problem.regression:
        y = arithmetic.given(problem, "y").ravel() - arithmetic.number(base)
        sign = np.repeat([1, -1], problem.n)
        row, y, cost, boxed = (np.tile(array, 2) for array in (row, y, cost, boxed))
        if problem.model == "nu_svr":
            return Statement(row, sign, sign * y, cost, boxed, reward=share)
        return Statement(row, sign, sign * y - arithmetic.given(problem, "epsilon"), cost, boxed)

    sign, zero = problem.y.astype(int), 0 * cost
    if problem.model == "one_class":
        return Statement(row, sign, zero, cost, boxed, price=share)
    if problem.model == "nu_svc":
        # The largest feasible nu, once rounded to float64, may lie just beyond it.
        most = 2 * min(cost[sign > 0].sum(), cost[sign < 0].sum())
        return Statement(row, sign, zero, cost, boxed, reward=min(share, most))
    return Statement(row, sign, zero + 1, cost, boxed)


def infeasibility(problem: Problem, statement: Statement, alpha: Array) -> tuple[Array, Any]:
    """How far each alpha_j is outside its box, and how far the equalities are from holding."""
    outside = np.maximum(np.maximum(-alpha, 0), np.where(statement.boxed, alpha - statement.cost, 0))
    imbalance = abs(statement.sign @ alpha - statement.price) if problem.intercept == "free" else 0
    if statement.reward is not None:
        imbalance = max(imbalance, abs(alpha.sum() - statement.reward))
    return outside, imbalance


def repair(problem: Problem, statement: Statement, alpha: Array) -> Array:
    """A feasible alpha near the given one: clipped to the box, then each sign's sum set right."""
    alpha = np.maximum(np.where(statement.boxed, np.minimum(alpha, statement.cost), alpha), 0 * alpha)
    if problem.intercept != "free":
        return alpha
    sides = [statement.sign > 0, statement.sign < 0]
    if statement.reward is not None:
        totals = [statement.reward / 2] * 2
    elif statement.price:
        totals = [statement.price, 0]
    else:
        totals = [min(alpha[side].sum() for side in sides)] * 2
    for side, total in zip(sides, totals, strict=True):
        present, room = alpha[side].sum(), statement.cost[side] - alpha[side]
        if present > total:
            alpha[side] *= total / present
        elif present < total and room.any():
            alpha[side] += room * ((total - present) / room.sum())
    return alpha

"""The best b for a given w. The objective is piecewise linear in b, so the best b is a weighted quantile."""

from typing import Any

import numpy as np

from ..kernels.rows import Array
from ..problem import Problem
from .statement import Statement

Interval = tuple[Any, Any]  # None stands for an infinite end


def quantile(knots: Array, cost: Array, depth: Any, eps: Any) -> Interval:
    """Where a convex function is least, if its slope starts at -depth and rises by cost_j at knots_j."""
    order = np.flatnonzero(cost > 0)
    order = order[np.argsort(knots[order])]
    slopes = np.cumsum(cost[order]) - depth
    flat = len(order) * eps * cost.sum()  # the rounding of the running sum
    first, last = (slopes < -flat).sum(), (slopes <= flat).sum()
    low = knots[order[min(first, len(order) - 1)]] if depth > flat else None
    return low, knots[order[last]] if last < len(order) else None


def middle(interval: Interval) -> Any:
    ends = [end for end in interval if end is not None]
    return sum(ends) / len(ends)


def best_intercepts(problem: Problem, statement: Statement, g: Array, eps: Any) -> tuple[Interval, Interval]:
    """The optimal values of b - level and of b + level, given g_i = <w, phi(x_i)> and the hinge loss."""
    sign, cost = statement.sign, statement.cost
    knots = sign * statement.target - g[statement.row]  # the b that puts each point on its margin
    plus, minus = (sign > 0) & (cost > 0), (sign < 0) & (cost > 0)
    if problem.hard:
        b = middle((knots[plus].max(), knots[minus].min()))
        return (b, b), (b, b)
    if statement.reward is None:
        interval = quantile(knots, cost, cost[plus].sum() - statement.price, eps)
        return interval, interval
    return (
        quantile(knots[plus], cost[plus], cost[plus].sum() - statement.reward / 2, eps),
        quantile(knots[minus], cost[minus], statement.reward / 2, eps),
    )


def best_intercept(problem: Problem, statement: Statement, g: Array, alpha: Array, eps: Any) -> Any:
    """The b that goes with w, for an answer that has none."""
    sign, active = statement.sign, (alpha > 0) & (statement.cost > 0)
    if problem.loss == "hinge":
        return middle(tuple(map(middle, best_intercepts(problem, statement, g, eps))))
    if not active.any():
        return 0 * g[0]
    margins = 1 - alpha[active] / (2 * statement.cost[active])  # since alpha_i = 2 C_i xi_i
    return alpha[active] @ (sign[active] * margins - g[active]) / alpha[active].sum()

"""SMO's inner loop, compiled: choose a pair, take the pair step, update the gradient.

The choice is that of Fan, Chen and Lin (2005): the first variable is the one that most wants to rise,
and the second is the partner with which the objective falls furthest.
"""

from typing import Any

import numpy as np

from ..compiling import Loop, helper
from ..kernels.rows import Array
from . import pair_step

INDEX = (1 << 16) - 1  # the low bits of a score carry its index, so a block has at most 65,536 variables
BARRED = 1e300
step = helper(pair_step.pair_step)


@helper
def tagged(score: float, index: int) -> Any:
    """An integer that sorts as `score` does. A maximum over these vectorises, where an arg-max does not."""
    bits = np.float64(score).view(np.int64)
    return ((bits ^ ((bits >> 63) & 0x7FFFFFFFFFFFFFFF)) & ~INDEX) | index


@helper
def steepest(g: Array, cannot_rise: Array) -> int:
    best = -(1 << 63)
    for k in range(len(g)):
        best = max(best, tagged(-g[k] - cannot_rise[k], k))
    return best & INDEX


@helper
def partner(
    g: Array, cannot_fall: Array, K_i: Array, diagonal: Array, g_i: float, K_ii: float, flat: float
) -> tuple[int, int]:
    """The variable with the greatest gain slope^2 / eta, and the one with the greatest slope."""
    best: Any = 0
    worst: Any = 0
    for k in range(len(g)):
        slope = max(g[k] - g_i - cannot_fall[k], 0.0)
        gain = slope * slope / max(K_ii + diagonal[k] - 2 * K_i[k], flat)
        best = max(best, (np.float64(gain).view(np.int64) & ~INDEX) | k)
        worst = max(worst, (np.float64(slope).view(np.int64) & ~INDEX) | k)
    return best & INDEX, worst & INDEX


@Loop
def run(K: Array, g: Array, beta: Array, low: Array, high: Array, ends: Array, eps: float, limit: int) -> int:
    """Step until no pair's gradients differ by more than eps, or `limit` times; return the steps taken.

    beta and g change in place. Group k is the variables from ends[k] to ends[k + 1].
    """
    n, groups = len(g), len(ends) - 1
    diagonal, cannot_rise, cannot_fall = np.empty(n), np.empty(n), np.empty(n)
    flat = 1e-300  # stands in for an eta that is not positive
    for k in range(n):
        diagonal[k] = K[k, k]
        flat = max(flat, 1e-15 * abs(K[k, k]))
        cannot_rise[k], cannot_fall[k] = BARRED * (beta[k] >= high[k]), BARRED * (beta[k] <= low[k])

    idle = 0
    for steps in range(limit):
        a, z = ends[steps % groups], ends[steps % groups + 1]
        idle += 1
        if idle > groups:
            return steps
        if a == z:
            continue
        i = a + steepest(g[a:z], cannot_rise[a:z])
        j, worst = partner(g[a:z], cannot_fall[a:z], K[i, a:z], diagonal[a:z], g[i], diagonal[i], flat)
        j, worst = a + j, a + worst
        if cannot_rise[i] or g[worst] - g[i] - cannot_fall[worst] <= eps:
            continue

        y_i, y_j = (1.0 if high[i] > 0 else -1.0), (1.0 if high[j] > 0 else -1.0)
        eta = diagonal[i] + diagonal[j] - 2 * K[i, j]
        C_i, C_j = high[i] - low[i], high[j] - low[j]
        new_i, new_j = step(y_i * beta[i], y_j * beta[j], y_i, y_j, C_i, C_j, g[i], g[j], eta)[:2]
        change_i, change_j = y_i * new_i - beta[i], y_j * new_j - beta[j]
        if change_i == 0 and change_j == 0:  # the step is below the multipliers' last digit
            continue
        idle, beta[i], beta[j] = 0, y_i * new_i, y_j * new_j
        for k in (i, j):
            cannot_rise[k], cannot_fall[k] = BARRED * (beta[k] >= high[k]), BARRED * (beta[k] <= low[k])
        K_i, K_j = K[i], K[j]
        for k in range(n):
            g[k] += change_i * K_i[k] + change_j * K_j[k]
    return limit


@Loop
def run_singly(
    K: Array, g: Array, beta: Array, low: Array, high: Array, _: Array, eps: float, limit: int
) -> int:
    """`run` for a problem with no equality, where a variable needs no partner."""
    for steps in range(limit):
        worst = 0
        for k in range(len(g)):
            violation = max(g[k] * (beta[k] > low[k]), -g[k] * (beta[k] < high[k]))
            worst = max(worst, tagged(violation, k))
        i = worst & INDEX
        new = min(max(beta[i] - g[i] / max(K[i, i], 1e-300), low[i]), high[i])
        if abs(g[i]) <= eps or new == beta[i]:
            return steps
        change, beta[i] = new - beta[i], new
        for k in range(len(g)):
            g[k] += change * K[i, k]
    return limit

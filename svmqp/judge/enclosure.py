"""Balls that contain an optimum, from a nearly exact answer under a radial kernel.

With r^2 = 2 (P - D), both the answer's w and the dual's v are within r of the optimal w. Since
|phi(x)| = 1, so is every <w, phi(x)>, and so are the ends of the interval of b, which are order statistics
of those values. A row that is further than 2r from its margin has its multiplier at a bound. On the
other rows K is nonsingular, once equal rows are merged, and so determines alpha from <w, phi(x)>.
"""

from typing import Any

import numpy as np
from flint import arb, arb_mat

from ..rational import PreciseMatrix, entries, matrix, precision
from .intercept import best_intercepts, middle
from .measure import Measurement

NARROW = 1e-20  # the relative width that alpha's balls must have


def enclose(m: Measurement, bits: int) -> dict[str, Any] | None:
    """The fields of an exact solution as balls; None if `bits` are too few."""
    problem, statement, alpha = m.problem, m.statement, m.feasible
    if problem.hard and not (m.excess - m.noise > -1)[statement.cost > 0].all():
        return None
    with precision(bits):
        lower, upper = m.dual().lower, m.primal().upper
        r = arb(2 * (upper - lower)).abs_upper().sqrt()
        radius = (r + arb(m.weights.dd.upper).abs_upper().sqrt()).upper()  # from the answer's w, through v
        g_error = arb(0, (radius + m.noise.max()).upper())

        ends = best_intercepts(problem, statement, m.weights.g, 0)[0]
        b = middle(ends) + g_error
        excess = np.array([e + 2 * g_error for e in m.excess + statement.sign * (middle(ends) - m.b)])
        above, below = (np.array([bool(e * side > 0) for e in excess]) for side in (1, -1))
        near = np.flatnonzero(~above & ~below & (statement.cost > 0))

        # The repair of alpha may have moved it off its bounds by a hair. That goes into the error of v.
        fixed = np.where(below, statement.cost, 0)
        fixed[near] = alpha[near]
        spread = alpha_errors(m, near, arb(0, (r + abs(fixed - alpha).sum()).upper()), bits)
        if spread is None or not all(error < NARROW * arb(alpha.max()) for error in spread):
            return None
        balls = np.array([arb(value) for value in fixed])
        balls[near] += [arb(0, error) for error in spread]
        return {
            "alpha": balls,
            "b": b,
            "xi": np.array(
                [arb(0) if sure else (-e).max(arb(0)) for e, sure in zip(excess, above, strict=True)]
            ),
            "objective": arb(lower).union(arb(upper)),
            "gap": arb(0).union(arb((upper - lower) / upper)),
            "b_interval": tuple(end + g_error for end in ends),
            "radius": radius,
        }


def alpha_errors(m: Measurement, near: Any, g_error: arb, bits: int) -> list[arb] | None:
    """Bounds on the d with K d = g_error on the `near` rows."""
    if not len(near):
        return []
    K = PreciseMatrix(m.problem, bits)
    keys = [tuple(point) for point in K.A[near]]
    merged = dict(zip(keys, near, strict=True))
    rows = np.array(list(merged.values()))
    # A point with both labels cannot be on both margins, so merged multipliers never cancel.
    try:
        d = matrix(K.block(rows, rows), arb_mat).solve(arb_mat(len(rows), 1, [g_error] * len(rows)))
    except ZeroDivisionError:
        return None
    errors = dict(zip(merged, entries(d)[:, 0], strict=True))
    return [errors[key].abs_upper() for key in keys]

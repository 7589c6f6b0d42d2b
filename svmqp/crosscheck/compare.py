"""How far one answer is from another, in what all optima have in common.

Only w is always unique: b may fill an interval and alpha a polytope. The limits are fixed, because
|w - w*|^2 <= 2 (P - D) holds for good and bad answers alike, and a limit taken from it could not be failed.
"""

import numpy as np

from ..judge import distance
from ..report import Check
from ..solution import INTERIOR_RESOLUTION, Solution

# An interior point nears a degenerate optimum only as the root of its gap, and alpha answers to K's inverse.
W_LIMIT = B_LIMIT = 1e-4
ALPHA_LIMIT = 1e-3
FLAT = 1e-3  # w counts as zero where it moves f by less than this many units


def unit(solution: Solution) -> float:
    """The size of a margin: the objective for each unit of multiplier. For the hinge it is 1/2 to 1."""
    none_needed = solution.report.trivial and solution.problem.regression
    return solution.report.scale / (solution.bounds if none_needed else solution.alpha).sum()


def w_distance(solution: Solution, reference: Solution) -> Check:
    """|w - w_ref| / |w_ref|; or, where w_ref is zero, by how many units the difference moves f."""
    f, f_ref = (s.report.decision_values[s.problem.sample_weight > 0] for s in (solution, reference))
    if np.ptp(f_ref) <= FLAT * unit(reference):
        return Check("w", float(np.ptp(f - f_ref) / unit(reference)), W_LIMIT)
    return Check("w", distance(solution, reference) / reference.norm_w, W_LIMIT)


def b_distance(solution: Solution, reference: Solution, interval: tuple[float, float]) -> Check:
    """From b to the interval of optimal b, relative to the greater of |b_ref| and a unit."""
    outside = np.max([interval[0] - solution.b, solution.b - interval[1], 0])
    return Check("b", float(outside / max(abs(reference.b), unit(reference))), B_LIMIT)


def alpha_distance(solution: Solution, reference: Solution, *, unique: bool) -> Check:
    """The greatest |alpha_i - alpha_ref_i|, relative to the greatest alpha_ref_i.

    Where alpha is not unique, only the rows off the margin count. Every optimum has 0 or C_i on those,
    and the rest of the optimal set's definition is the route's own feasibility and stationarity.
    """
    counted = unique | (abs(reference.report.excess) > 100 * INTERIOR_RESOLUTION * unit(reference))
    differences = np.where(counted, abs(solution.alpha - reference.alpha), 0)
    size = (reference.bounds if reference.report.trivial else reference.alpha).max()
    worst = int(differences.argmax())
    return Check("alpha", float(differences[worst] / size), ALPHA_LIMIT, worst % reference.problem.n)

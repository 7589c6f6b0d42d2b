"""What an answer is held to: a duality gap, or the stopping rule of the solver that gave it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from ..answer import Answer
from ..arithmetic import rational_seconds
from ..errors import ConvergenceError
from ..inputs import LARGEST
from ..judge import assess
from ..judge.verdict import PATIENCE, lengths, parts, ratio
from ..kernels.rows import Array
from ..problem import Problem
from ..rational import rationals
from ..reference import attempt
from ..report import Check, Report
from ..solution import Solution
from . import kkt

GRACE = 10  # a solver may miss its own tolerance by this factor, since it stops on values that have drifted
USUAL_TOL = 1e-3  # LIBSVM's default
PINNED = 0.01  # a violation of this share of the range of f is small enough to settle f
CLOSE = 0.1  # otherwise f must be within this share of that range from the optimum's
FAR = 0.5  # and beyond this share it can fail
CANCELLED = 1e-6  # data files keep about six digits
WORDS = {"gap": "gap", "kkt_violation": "KKT violation", "gradient": "relative gradient"}
MOST_ROWS_SOLVED = 10_000  # for a reference solve that the answer does not require


def optimum(problem: Problem) -> Solution:
    """The reference solution. Unlike `solve`, this takes a problem whose optimum is w = 0."""
    solution = attempt(problem, "auto", 1e-9)
    if solution.report.verdict != "pass":
        raise ConvergenceError(f"the reference solve stopped at a gap of {solution.gap:.1e}", solution)
    return solution


@dataclass(frozen=True)
class Standard:
    """An answer passes if it is feasible and `measure` is at most `limit`."""

    measure: str  # "gap", "kkt_violation" or "gradient"
    limit: float
    optimum: Callable[[Problem], Solution] = field(default_factory=lambda: lru_cache(2)(optimum))

    def shown(self, report: Report) -> str:
        """The measure's name and value."""
        return f"{WORDS[self.measure]} {report.checks[self.measure].value:.1e}"

    @np.errstate(all="ignore")  # an answer may hold NaN or overflow; it then fails
    def judge(self, problem: Problem, answer: Answer) -> Report:
        """One pass over the kernel where alpha is given, and a reference solve where it is not."""
        if self.measure == "gap":
            return self.assess(problem, answer, self.limit)
        report = self.assess(problem, answer, np.inf)  # nothing is inconclusive, so nothing is done twice
        if answer.alpha is None:
            if self.measure == "gradient":
                return with_checks(report, kkt.gradient(problem, report, self.limit))
            best = self.optimum(problem)
            return with_checks(report, kkt.least_violation(problem, report, best, self.limit))

        alpha = answer.alpha.astype(float)
        multipliers = kkt.place(problem, alpha, self.limit, trivial=report.trivial)
        violation = kkt.worst_violation(problem, multipliers, report, self.limit)
        if violation.verdict == "inconclusive" and rational_seconds(problem, alpha.size) <= PATIENCE:
            report = assess(problem, replace(answer, bits=256), np.inf)
            violation = kkt.worst_violation(problem, multipliers, report, self.limit)
        checks = [kkt.feasibility(problem, multipliers), violation]
        if not (stationarity := report.checks["stationarity"]).derived:
            # That check is relative to sum alpha_j |phi(x_j)|, which can be far more than |w|.
            share = ratio(report.norm_w, mass(problem, alpha))
            checks.append(replace(stationarity, threshold=max(self.limit * min(share, 1), kkt.BLUR[0] / 10)))
        if problem.intercept == "absent":
            checks.append(replace(report.checks["primal_feasibility"], threshold=self.limit))
        return with_checks(report, *checks)

    def assess(self, problem: Problem, answer: Answer, tol: float) -> Report:
        """The judge's report. An answer with no alpha borrows the optimum's, which gives the least gap."""
        if answer.alpha is not None:
            return assess(problem, answer, tol)
        best = self.optimum(problem).answer
        if not finite(answer):
            return assess(problem, replace(answer, alpha=best.alpha.astype(float)), tol)
        if best.origin is None or best.bits or answer.origin is not None:
            return assess(problem, replace(answer, alpha=best.alpha, bits=best.bits), tol)
        # The optimum was found about another origin, as for timestamps, so b moves there in rationals.
        moved = np.flatnonzero(best.origin)
        shift = rationals(np.asarray(answer.w)[moved]) @ rationals(best.origin[moved])
        b = None if answer.b is None else float(rationals(answer.b) + shift)
        report = assess(problem, replace(answer, alpha=best.alpha, b=b, origin=best.origin), tol)
        return replace(report, b=report.b - float(shift))

    @np.errstate(all="ignore")
    def settle(self, problem: Problem, answer: Answer, report: Report) -> Report:
        """A stopping rule can be met far from the optimum, as at a tiny C. Then a reference solve decides."""
        if self.measure == "gap" or report.verdict != "pass":
            return report
        if answer.alpha is not None and pinned(problem, report):
            return report
        unknown = adding(report, Check("distance", 0, CLOSE, error=np.inf))
        if answer.alpha is not None and (problem.n > MOST_ROWS_SOLVED or problem.kernel.name == "sigmoid"):
            return unknown
        try:
            best = self.optimum(problem)
        except ConvergenceError:
            return unknown
        if vanishes(best):  # there is no range to go by
            return unknown if problem.model == "nu_svc" else report
        f, best_f = outputs(problem, report), outputs(problem, best.report)
        distance = ratio(np.ptp(f - best_f), np.ptp(best_f))
        # The solver has done as it was asked, so it fails only if both f and the objective are far off.
        close = max(CLOSE, self.limit / GRACE)
        excused = distance > close and (distance <= FAR or report.gap <= max(self.limit, GRACE * USUAL_TOL))
        return adding(report, Check("distance", distance, close, error=np.inf if excused else 0.0))


def finite(answer: Answer) -> bool:
    """Whether every number in the answer can be squared."""
    return all((abs(part) <= LARGEST).all() for part in parts(answer))


def with_checks(report: Report, *checks: Check) -> Report:
    """The report with these checks in place of the judge's. The gap stays, with no limit."""
    return replace(report, checks={check.name: check for check in (*checks, report.checks["gap"])})


def adding(report: Report, check: Check) -> Report:
    """The report with one more check. An infinite error makes a check inconclusive."""
    return replace(report, checks=report.checks | {check.name: check})


def outputs(problem: Problem, report: Report) -> Array:
    """f at the rows that count. One class is set against the origin, where f is b."""
    f = report.decision_values[problem.sample_weight > 0]
    return np.append(f, report.b) if problem.model == "one_class" else f


def vanishes(best: Solution) -> bool:
    """Whether w* is zero, or is no more than what rounding the data has left of a sum that cancels."""
    can_cancel = best.problem.model in ("nu_svc", "one_class")
    cancelled = CANCELLED * mass(best.problem, best.alpha) if can_cancel else 0.0
    return best.report.trivial or best.norm_w <= max(best.report.radius, cancelled)


def pinned(problem: Problem, report: Report) -> bool:
    """Whether the gap, or the KKT violation, is small beside f itself."""
    violation = report.checks["kkt_violation"].value if "kkt_violation" in report.checks else np.inf
    violation = min(violation, report.violations.max())
    return report.radius <= PINNED * report.norm_w or violation <= PINNED * np.ptp(outputs(problem, report))


def mass(problem: Problem, alpha: Array) -> float:
    """sum alpha_j |phi(x_j)|."""
    return float(abs(alpha) @ np.resize(lengths(problem, Answer(alpha)), len(alpha)))


def sensitivity(problem: Problem, alpha: Array) -> float:
    """The most that f can move at any row, for each unit of relative error in alpha or in the kernel."""
    return mass(problem, alpha) * float(lengths(problem, Answer(alpha)).max())

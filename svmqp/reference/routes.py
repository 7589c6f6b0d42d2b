"""`solve`: take a route, and return its answer only once the judge has passed it."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .. import inputs
from ..answer import Answer
from ..arithmetic import rational_seconds
from ..errors import ConvergenceError, InputError
from ..judge import OptimalSet, assess, check_mercer
from ..kernels.rows import Array
from ..problem import Problem
from ..solution import Solution
from ..solvers import pivoting
from ..threads import cores
from . import separability
from .candidates import Options, Solver, by_smo, candidates, solvers

METHODS = ("auto", "hard_margin", "soft_margin", "dual", "smo", "textbook_smo")

TINY = 16  # up to this many rows, rationals cost no more than deciding whether they are needed
# The estimated seconds in rationals that it is worth to settle a tie, to remove doubt, and to pass at all.
TRIFLING, CHEAP, AFFORDABLE = 0.05, 0.5, 20.0


def solve(
    problem: Problem,
    method: str = "auto",
    tol: float = 1e-9,
    *,
    allow_indefinite: bool = False,
    start: Any = None,
    cache_size: float = 1000.0,
    progress: Callable[[float], None] | None = None,
) -> Solution:
    """A solution whose duality gap (P - D) / max(|P|, |D|), rounding included, is at most `tol`.

    `method` is "auto", a CVXPY route ("hard_margin", "soft_margin", "dual"), "smo" or "textbook_smo".
    With tol <= 1e-9, "auto" also finishes on the active set, in rationals where a small problem needs them.
    `start` is a guess at alpha for SMO, `cache_size` the megabytes of kernel values that may be held, and
    `progress` is called now and then with the gap so far.

    Raises NotSeparableError, IndefiniteKernelError (unless `allow_indefinite`), or ConvergenceError.

    >>> solve(Problem([[3, 3], [4, 3], [1, 1]], [1, 1, -1], C=float("inf"))).alpha
    array([0.25, 0.  , 0.25])
    """
    if not isinstance(problem, Problem):
        raise InputError(f"solve takes a svmqp.Problem, not a {type(problem).__name__}")
    inputs.check_choice("method", method, METHODS)
    options = Options(
        inputs.check_number("tol", tol, "between 0 and 1", lambda value: 0 < value < 1),
        None
        if start is None
        else inputs.floats("start", inputs.column("start", start, multipliers(problem))),
        inputs.check_number("cache_size", cache_size, "a positive number", lambda size: 0 < size < np.inf),
        progress,
    )
    convex = check_mercer(problem, allow_indefinite=allow_indefinite)
    if not convex and (problem.hard or method not in ("auto", "smo", "textbook_smo")):
        raise InputError("an indefinite kernel needs a finite C and the method auto, smo or textbook_smo")
    solution = replace(
        route(problem, method if convex or method != "auto" else "smo", options), stationary=not convex
    )
    if solution.report.verdict != "pass":
        worst = next(check for check in reversed(solution.report.checks.values()) if check.verdict != "pass")
        found = f"{worst.name.replace('_', ' ')} of {worst.value + worst.error:.2g}"
        raise ConvergenceError(
            f"{method} reached a {found}, above the limit of {worst.threshold:g}", solution
        )
    if problem.model == "nu_svc" and solution.report.trivial:
        raise nu_too_small(problem)
    return solution


def multipliers(problem: Problem) -> int:
    return problem.n * (1 + problem.regression)


def attempt(problem: Problem, method: str, tol: float) -> Solution:
    """One route's answer with the judge's report on it, whatever the verdict."""
    return route(problem, method, Options(tol))


def route(problem: Problem, method: str, options: Options) -> Solution:
    if method == "auto":
        return automatic(problem, options)
    if method == "smo":
        best = best_of(problem, by_smo, options, method, None)
        if best is None:
            raise ConvergenceError("smo found neither a separating hyperplane nor a witness against one")
        return best
    if method == "textbook_smo":
        from ..solvers import textbook

        return judged(problem, textbook.answer(problem, options.tol), options, method)
    from .. import formulations

    return judged(problem, formulations.answer(problem, method, options.tol), options, method)


def judged(problem: Problem, answer: Answer, options: Options, method: str) -> Solution:
    report = assess(problem, answer, options.tol)
    finished = method == "auto" and options.finishing and report.verdict == "pass"
    return Solution(problem, answer, report, method, own_optimal_set if finished else optimal_set)


def rank(solution: Solution | None) -> tuple[bool, bool, float]:
    """Less is better."""
    if solution is None or np.isnan(solution.gap):
        return True, True, np.inf
    passed = solution.report.verdict == "pass"
    return not passed, passed and solution.answer.interior, solution.gap


def best_of(
    problem: Problem, solver: Solver, options: Options, method: str, best: Solution | None
) -> Solution | None:
    """The first of a solver's answers to pass, or else the best so far."""
    with cores.held(), np.errstate(all="ignore"):
        for answer in candidates(problem, solver, options):
            best = min(judged(problem, answer, options, method), best, key=rank)
            if best.report.verdict == "pass":  # type: ignore[union-attr]
                break
    return best


def automatic(problem: Problem, options: Options) -> Solution:
    """float64 first; then rationals if they are cheap, the other solver, and rationals if they are possible."""
    first, *others = solvers(problem, options)
    best = best_of(problem, first, options, "auto", None)
    if cost(problem, best) <= (worth(best) * options.finishing if passed(best) else CHEAP):
        best = in_rationals(problem, best, options, 10 * CHEAP if passed(best) else AFFORDABLE)
    for solver in others:
        if not passed(best) or best.answer.interior:  # type: ignore[union-attr]
            best = best_of(problem, solver, options, "auto", best)
    if not passed(best) and CHEAP < cost(problem, best) <= AFFORDABLE:
        best = in_rationals(problem, best, options, 3 * AFFORDABLE)
    if best is None:
        raise ConvergenceError("neither a solution nor a witness against one was found")
    return best


def passed(solution: Solution | None) -> bool:
    return solution is not None and solution.report.verdict == "pass"


def worth(solution: Any) -> float:
    """The seconds to spend on a verified answer, if rounding may have cost it digits or hidden a tie."""
    report, answer = solution.report, solution.answer
    blur = report.violations.max() + report.noise[solution.active].max(initial=0)
    signal = min(100 * np.ptp(report.decision_values), abs(report.decision_values).max(), 1)
    doubt = max(answer.doubt / 100, blur / signal if signal else np.inf)
    if solution.problem.n <= TINY or answer.interior or doubt > 1e-10:
        return CHEAP
    tied = (abs(report.excess) <= 1e4 * blur) & ~solution.free & (solution.bounds > 0)
    return TRIFLING if answer.doubt > 1e-12 or tied.any() else 0.0


def cost(problem: Problem, best: Solution | None) -> float:
    """Roughly the seconds that pivoting will take, if it needs few pivots."""
    support, free = (problem.n,) * 2 if best is None else (len(best.support), int(best.free.sum()))
    if problem.linear and problem.loss == "hinge":
        free = min(free, problem.X.shape[1] + 2)
    return 2 * rational_seconds(problem, support) + 5e-6 * problem.n * free + 2e-7 * free**3


def in_rationals(
    problem: Problem, best: Solution | None, options: Options, seconds: float
) -> Solution | None:
    """Pivot from the best answer so far, in more bits until the judge finds nothing left."""
    deadline, start = time.monotonic() + seconds, starting_point(problem, best)
    for bits in (256, 1024, 4096):
        try:
            found = judged(problem, pivoting.answer(problem, start, bits, deadline), options, "auto")
        except pivoting.Unbounded as ray:
            if not problem.kernel.radial:
                raise separability.not_separable(problem, ray.alpha) from None
        except ConvergenceError:
            break
        except ZeroDivisionError:  # a basis that is singular at this precision
            continue
        else:
            if passed(found) and found.gap <= 1e-30:
                return found
            best = min(found, best, key=rank)
    return best


def starting_point(problem: Problem, best: Solution | None) -> Array:
    if best is None or not np.isfinite(best.alpha).all():
        return np.zeros(multipliers(problem))
    return np.where(best.bounded, best.bounds, best.alpha * best.active)


def own_optimal_set(solution: Solution, problem: Problem) -> OptimalSet:
    """The optimal set from a finished solution: in rationals where that is cheap, so that ties are ties."""
    if problem is not solution.problem:
        return optimal_set(solution, problem)
    if not solution.answer.bits and cost(problem, solution) <= TRIFLING:
        solution = in_rationals(problem, solution, Options(1e-9), 10 * CHEAP) or solution
    return OptimalSet(solution)


def optimal_set(solution: Solution, problem: Problem) -> OptimalSet:
    """The optimal set from the default method, since this solution's active set may not be the optimum's."""
    if solution.stationary:
        return OptimalSet(solution)
    return own_optimal_set(solve(problem), problem)


def nu_too_small(problem: Problem) -> InputError:
    """Below the least mean hinge loss of any f, the reduced convex hulls meet and w = 0."""
    weights = problem.sample_weight
    most = 2 * min(weights[problem.y > 0].sum(), weights[problem.y < 0].sum()) / weights.sum()
    soft = problem.replace(model="svc")
    soft = soft.replace(C=separability.rising_costs(soft)[0] * 100)
    least = automatic(soft, Options(1e-6)).alpha.sum() / soft.bounds.sum()
    useful = f"nu must be above about {least:.3g} and at most {most:.6g}"
    return InputError(
        f"nu = {problem.nu:g} is so small that the margin rho is 0 and w = 0; "
        + (useful if least < most * (1 - 1e-6) else f"no nu up to the limit of {most:.6g} does better here")
    )

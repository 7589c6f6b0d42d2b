"""The default method: float64 first, and rationals where float64 fails or leaves doubt."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..answer import Answer
from ..arithmetic import Floats, rational_seconds
from ..errors import ConvergenceError, InputError
from ..judge import OptimalSet, assess
from ..kernels.rows import Array
from ..problem import Problem
from ..solution import Solution
from ..solvers import features, pivoting
from ..threads import cores
from . import separability
from .candidates import Options, Solver, candidates, solvers

TINY = 16  # up to this many rows, rationals cost no more than deciding whether they are needed
# The estimated seconds in rationals that it is worth to settle a tie, to remove doubt, and to pass at all.
TRIFLING, CHEAP, AFFORDABLE = 0.05, 0.5, 20.0
PRECISIONS = (256, 1024, 4096)


def automatic(problem: Problem, options: Options) -> Solution:
    """The faster solver; then, as needed, rationals if cheap, the other solver, and rationals if possible."""
    first, *others = solvers(problem, options)
    best = best_of(problem, first, options)
    tried = not passed(best) and cost(problem, best) <= CHEAP
    if tried:
        best = in_rationals(problem, best, options, AFFORDABLE)
    elif best is not None and passed(best) and options.finishing and cost(problem, best) <= worth(best):
        best = in_rationals(problem, best, options, 4 * CHEAP)
    for solver in others:
        if best is None or not passed(best) or best.answer.interior:
            best = best_of(problem, solver, options, best)
    if not (passed(best) or tried) and cost(problem, best) <= AFFORDABLE:
        best = in_rationals(problem, best, options, 3 * AFFORDABLE)
    if best is None:
        raise ConvergenceError("neither a solution nor a witness against one was found")
    return replace(best, describe=own_optimal_set) if options.finishing and passed(best) else best


def judged(problem: Problem, answer: Answer, tol: float, method: str = "auto") -> Solution:
    return Solution(problem, answer, assess(problem, answer, tol), method, optimal_set)


def passed(solution: Solution | None) -> bool:
    return solution is not None and solution.report.verdict == "pass"


def rank(solution: Solution | None) -> tuple[bool, bool, float]:
    """Less is better."""
    if solution is None or np.isnan(solution.gap):
        return True, True, np.inf
    return not passed(solution), passed(solution) and solution.answer.interior, solution.gap


def best_of(
    problem: Problem, solver: Solver, options: Options, best: Solution | None = None
) -> Solution | None:
    """The first of a solver's answers to pass, or else the best so far."""
    with cores.held(), np.errstate(all="ignore"):  # the judge will see whatever overflowed
        for answer in candidates(problem, solver, options):
            best = min(judged(problem, answer, options.tol), best, key=rank)
            if passed(best):
                break
    return best


def worth(solution: Solution) -> float:
    """The seconds to spend on a verified answer, if rounding may have cost it digits or hidden a tie."""
    report, answer = solution.report, solution.answer
    blur = report.violations.max() + report.noise[solution.active].max(initial=0)
    signal = min(100 * np.ptp(report.decision_values), abs(report.decision_values).max(), 1)
    doubt = max(answer.doubt / 100, blur / signal if signal else np.inf)
    if solution.problem.n <= TINY or answer.interior or doubt > 1e-10 or report.arithmetic != Floats.name:
        return CHEAP
    tied = (abs(report.excess) <= 1e4 * blur) & ~solution.free & (solution.bounds > 0)
    return TRIFLING if answer.doubt > 1e-12 or tied.any() else 0.0


def cost(problem: Problem, best: Solution | None) -> float:
    """Roughly the seconds that pivoting will take, if it needs few pivots."""
    support, basis = (problem.n,) * 2 if best is None else (best.active.sum(), best.free.sum())
    if problem.loss == "hinge":
        basis = min(basis, features.dimension(problem) + 2)
    return float(2 * rational_seconds(problem, support) + 5e-6 * problem.n * basis + 2e-7 * float(basis) ** 3)


def in_rationals(
    problem: Problem, best: Solution | None, options: Options, seconds: float
) -> Solution | None:
    """Pivot from the best answer so far, in more bits until the judge finds nothing left."""
    try:
        for found in pivoted(problem, best, options.tol, seconds):
            if passed(found) and found.gap <= 1e-30:
                return found
            best = min(found, best, key=rank)
    except ConvergenceError:  # out of time
        pass
    return best


def pivoted(problem: Problem, guess: Solution | None, tol: float, seconds: float) -> Iterator[Solution]:
    """The optimum in rationals, at one precision after another."""
    deadline, start = time.monotonic() + seconds, starting_point(problem, guess)
    for bits in PRECISIONS:
        try:
            known = guess.answer if guess is not None and guess.answer.bits == bits else None
            yield judged(problem, known or pivoting.answer(problem, start, bits, deadline), tol)
        except pivoting.Unbounded as ray:
            if not problem.kernel.radial:  # under which distinct points are separable, given more bits
                raise separability.not_separable(problem, ray.alpha) from None
        except (ZeroDivisionError, OverflowError):  # a basis that is singular at this precision, or nearly
            continue


def starting_point(problem: Problem, guess: Solution | None) -> Array:
    if guess is None or not np.isfinite(guess.alpha).all():
        return np.zeros(problem.multipliers)
    return np.where(guess.bounded, guess.bounds, guess.alpha * guess.active)


def own_optimal_set(solution: Solution, problem: Problem) -> OptimalSet:
    """The optimal set from a finished solution: in rationals where that is cheap, so that ties are ties."""
    if problem is not solution.problem:
        return optimal_set(solution, problem)
    if not solution.answer.bits and cost(problem, solution) <= TRIFLING:
        solution = in_rationals(problem, solution, Options(), 4 * CHEAP) or solution
    return OptimalSet(solution)


def optimal_set(solution: Solution, problem: Problem) -> OptimalSet:
    """The optimal set from the default method, since this solution's active set may not be the optimum's."""
    if solution.stationary:
        return OptimalSet(solution)
    best = automatic(problem, Options())
    if not passed(best):
        raise ConvergenceError("the optimal set is unknown, because no solution reached a gap of 1e-9", best)
    refuse_zero_margin(best)
    return own_optimal_set(best, problem)


def refuse_zero_margin(solution: Solution) -> None:
    """With nu below the least mean hinge loss of any f, nu_svc has w = 0 and decides nothing."""
    problem, weights = solution.problem, solution.problem.sample_weight
    if problem.model != "nu_svc" or not solution.report.trivial:
        return
    most = 2 * min(weights[problem.y > 0].sum(), weights[problem.y < 0].sum()) / weights.sum()
    soft = problem.replace(model="svc", C=100 * separability.rising_costs(problem)[0])
    least = automatic(soft, Options(1e-6)).alpha.sum() / soft.bounds.sum()
    useful = f"nu must be above about {least:.3g} and at most {most:.6g}"
    raise InputError(
        f"nu = {problem.nu:g} is so small that the margin rho is 0 and w = 0; "
        + (useful if least < most * (1 - 1e-6) else f"no nu up to the limit of {most:.6g} does better here")
    )

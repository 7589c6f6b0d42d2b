"""Take the routes that apply, then compare them."""

import time
from contextlib import suppress
from dataclasses import replace

import numpy as np

from .. import formulations, inputs, reference  # noqa: F401 (loading CVXPY is no part of a route's time)
from ..errors import ConvergenceError, IndefiniteKernelError, InputError, NotSeparableError, TooLargeError
from ..judge import assess, check_mercer
from ..problem import Problem, check_problem
from ..report import Check
from ..solution import Solution
from ..threads import cores
from . import compare
from .result import CrossCheck, Route

METHODS = ("hard_margin", "soft_margin", "dual", "smo", "textbook_smo")
TEXTBOOK_ROWS = 100
SMO_AIM = 1e-9  # SMO stops at the gap that it is asked for, and w, b and alpha settle later than the gap


def cross_check(problem: Problem, tol: float = 1e-7) -> CrossCheck:
    """Solve by every route that applies. Each must have a gap of at most `tol`, and agree on w, b and alpha.

    A problem with no solution gives a result that fails, with the witness in its `error`.

    >>> result = cross_check(Problem([[3, 3], [4, 3], [1, 1]], [1, 1, -1]))
    >>> result.ok, [round(route.b, 6) for route in result.routes]
    (True, [-2.0, -2.0, -2.0, -2.0, -2.0])
    """
    check_problem(problem)
    tol = inputs.check_number("tol", tol, "between 0 and 1", lambda value: 0 < value < 1)
    try:
        check_mercer(problem)
        return compared(problem, take_routes(problem, tol))
    except (NotSeparableError, IndefiniteKernelError) as error:
        note = "not separable" if isinstance(error, NotSeparableError) else "the kernel is indefinite"
        return CrossCheck(problem, tuple(Route(method, "skipped", note) for method in METHODS), error=error)


def take_routes(problem: Problem, tol: float) -> list[Route]:
    """SMO goes first, since it can show that there is no solution, and the margin that depends on it last."""
    routes = [take(problem, "smo", tol), take(problem, "dual", tol)]
    routes.append(take(problem, "hard_margin" if problem.hard else "soft_margin", tol))
    if not problem.classic:
        return routes
    verified = passed(routes)
    if problem.hard and not verified:
        with suppress(ConvergenceError):
            reference.solve(problem)  # it goes further than any one route for a witness
    other_margin = soft_beside_hard if problem.hard else hard_beside_soft
    routes.append(other_margin(problem, verified, tol))
    if problem.n > TEXTBOOK_ROWS:
        return [*routes, Route("textbook_smo", "skipped", f"more than {TEXTBOOK_ROWS} rows")]
    return [*routes, take(problem, "textbook_smo", tol)]


def take(problem: Problem, method: str, tol: float) -> Route:
    """One route, with the judge's verdict on its answer alone."""
    start, aim = time.perf_counter(), min(tol, SMO_AIM) if method == "smo" else tol
    try:
        solution = reference.attempt(problem, method, aim)
    except InputError as error:
        if method == "smo" and not isinstance(error, TooLargeError):  # it takes every problem that is sound
            raise
        return Route(method, "skipped", str(error))
    except ConvergenceError as error:
        verdict = "not converged" if method == "textbook_smo" else "fail"
        return Route(method, verdict, str(error), time.perf_counter() - start)
    if np.isnan(solution.objective):
        return Route(method, "fail", "its answer holds NaN", time.perf_counter() - start)
    if aim != tol:
        solution = replace(solution, report=assess(problem, solution.answer, tol))
    return Route(method, solution.report.verdict, "", time.perf_counter() - start, solution)


def passed(routes: list[Route]) -> list[Solution]:
    """The answers that the judge found optimal."""
    return [route.solution for route in routes if route.solution and route.verdict == "pass"]


def hard_beside_soft(problem: Problem, verified: list[Solution], tol: float) -> Route:
    """The hard margin is the same problem exactly when the soft one's optimum has no slack."""
    present = problem.sample_weight > 0
    if any(solution.xi[present].max() <= tol for solution in verified):
        return take(problem.replace(C=np.inf), "hard_margin", tol)
    if not verified:
        return Route("hard_margin", "skipped", "no verified answer shows whether it applies")
    separated = any((s.margins > s.report.noise)[present].all() for s in verified)
    reason = "separable, but C too small" if separated else "C too small, or not separable"
    return Route("hard_margin", "skipped", reason)


def soft_beside_hard(problem: Problem, verified: list[Solution], tol: float) -> Route:
    """The soft margin is the same problem wherever every C_i exceeds the hard margin's alpha_i."""
    if not verified:
        return Route("soft_margin", "skipped", "no verified answer shows what C is large enough")
    present = problem.sample_weight > 0
    C = 2 * float((verified[0].alpha[present] / problem.sample_weight[present]).max())
    route = take(problem.replace(C=C), "soft_margin", tol)
    return replace(route, note=route.note or f"solved at C = {C:.3g}, twice what the hard margin needs")


def compared(problem: Problem, routes: list[Route]) -> CrossCheck:
    """Measure each answer against the one with the smallest verified gap."""
    routes = sorted(routes, key=lambda route: METHODS.index(route.method))
    verified = passed(routes)
    if not verified or sum(route.solution is not None for route in routes) < 2:
        return CrossCheck(problem, tuple(map(explained, routes)))
    best = min(verified, key=lambda solution: solution.gap)
    optimal = None
    with suppress(ConvergenceError, TooLargeError), cores.held():  # threads only slow its small matrices
        found = best.describe(best, problem)
        optimal = found.b_interval, bool(found.alpha_unique)
    rows = tuple(explained(measured(route, best, optimal)) for route in routes)
    interval, unique = optimal or (None, None)
    return CrossCheck(problem, rows, next(row for row in rows if row.solution is best), interval, unique)


def measured(route: Route, best: Solution, optimal: tuple[tuple[float, float], bool] | None) -> Route:
    """The route with its distances from the reference, and the verdict that they leave."""
    if (solution := route.solution) is None:
        return route
    interval, unique = optimal or ((best.b, best.b), False)
    if solution.problem.hard != best.problem.hard:  # without the box, alpha may be free to move past a bound
        unique &= not (best.bounded.any() or solution.bounded.any())
    with np.errstate(all="ignore"):  # a faulty answer may overflow, and then fails
        w = compare.w_distance(solution, best)
        b = compare.b_distance(solution, best, interval)
        alpha = compare.alpha_distance(solution, best, unique=unique)
    if optimal is None:  # any difference in b might lie within an interval
        b = replace(b, error=b.value)
    verdicts = {route.verdict, w.verdict, b.verdict, alpha.verdict}
    verdict = next(verdict for verdict in ("fail", "inconclusive", "pass") if verdict in verdicts)
    return replace(route, verdict=verdict, distances={check.name: check for check in (w, b, alpha)})


def explained(route: Route) -> Route:
    """The route with a note of each check that it did not pass."""
    faults = [describe(check) for check in route.checks.values() if check.verdict != "pass"]
    return replace(route, note="falls short: " + ", ".join(faults)) if faults else route


def describe(check: Check) -> str:
    name = f"distance of {check.name}" if check.name in ("w", "b", "alpha") else check.name.replace("_", " ")
    doubt = f" ± {check.error:.0e}" if check.verdict == "inconclusive" else ""
    return f"{name} {check.value:.1e}{doubt}" + ("" if check.row is None else f" at row {check.row}")

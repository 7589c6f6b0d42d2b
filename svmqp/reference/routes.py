"""`solve`: take a route, and return its answer only once the judge has passed it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .. import inputs
from ..errors import ConvergenceError, InputError
from ..judge import check_mercer
from ..problem import Problem, check_problem
from ..solution import Solution
from ..solvers.subproblem import COPIES
from .automatic import automatic, best_of, judged, refuse_zero_margin
from .candidates import Options, by_smo

METHODS = ("auto", "hard_margin", "soft_margin", "dual", "smo", "textbook_smo")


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
    check_problem(problem)
    inputs.check_choice("method", method, METHODS)
    options = Options(
        inputs.check_number("tol", tol, "between 0 and 1", lambda value: 0 < value < 1),
        None if start is None else inputs.floats("start", start).ravel(),
        inputs.check_number("cache_size", cache_size, "a positive number", lambda size: 0 < size < np.inf),
        progress,
    )
    if options.start is not None and len(options.start) != problem.multipliers:
        raise InputError(f"start must have {problem.multipliers} entries, not {len(options.start)}")
    if check_mercer(problem, allow_indefinite=allow_indefinite):
        solution = verified(problem, method, options)
    elif problem.hard or method not in ("auto", "smo", "textbook_smo"):
        raise InputError("an indefinite kernel needs a finite C and the method auto, smo or textbook_smo")
    else:
        solution = replace(verified(problem, "smo" if method == "auto" else method, options), stationary=True)
    refuse_zero_margin(solution)
    return solution


def verified(problem: Problem, method: str, options: Options) -> Solution:
    try:
        solution = route(problem, method, options)
        for check in reversed(solution.report.checks.values()):
            if check.verdict != "pass":
                found = f"{check.name.replace('_', ' ')} of {check.value + check.error:.2g}"
                message = f"{method} reached a {found}, above the limit of {check.threshold:g}"
                raise ConvergenceError(message + advice(solution, options), solution)
    except ConvergenceError:
        if method == "hard_margin" or (problem.hard and method != "auto"):
            automatic(problem.replace(C=np.inf), options)  # raises with a witness, if the data are the reason
        raise
    return solution


def advice(solution: Solution, options: Options) -> str:
    """SMO converges slowly once the free multipliers' kernel matrix cannot be held."""
    needed = COPIES * 8 * solution.free.sum() ** 2 / 2**20
    if solution.method not in ("auto", "smo") or needed <= options.cache_size:
        return ""
    return f"; a cache_size of {2 * needed:.0f} would hold the kernel matrix of the free support vectors"


def attempt(problem: Problem, method: str, tol: float) -> Solution:
    """One route's answer with the judge's report on it, whatever the verdict."""
    return route(problem, method, Options(tol))


def route(problem: Problem, method: str, options: Options) -> Solution:
    if method == "auto":
        return automatic(problem, options)
    if method == "smo":
        if (best := best_of(problem, by_smo, options)) is None:
            raise ConvergenceError("smo found neither a solution nor a witness against one")
        return replace(best, method=method)
    if method == "textbook_smo":
        from ..solvers import textbook

        return judged(problem, textbook.answer(problem, options.tol), options.tol, method)
    from .. import formulations  # loads CVXPY

    return judged(problem, formulations.answer(problem, method, options.tol), options.tol, method)

"""A CVXPY route from end to end: condition the problem, state it, solve it, and read off the answer."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..answer import Answer
from ..errors import ConvergenceError, InputError
from ..problem import Problem
from ..threads import cores
from . import backend, dual, hard_margin, nu_svc, one_class, regression, soft_margin, variants
from .conditioning import CentredColumns, CentredKernel, Units, with_all_rows
from .formulation import Formulation

Builder = Callable[[Problem], Formulation]
TEXTBOOK = {"hard_margin": hard_margin.build, "soft_margin": soft_margin.build, "dual": dual.build}

# Of Clarabel's linear systems, run by run. No one value suits both singular and nearly singular problems.
REGULARISATIONS = (1e-10, 1e-8, 1e-13, 1e-10)


def answer(problem: Problem, method: str, tol: float) -> Answer:
    """The answer of "hard_margin", "soft_margin" (the primal of any model) or "dual", as Clarabel left it."""
    build, present = builder(problem, method), problem.sample_weight > 0
    if not present.all():
        problem = problem.subset(np.flatnonzero(present))
    with cores.held():
        space = CentredColumns(problem) if problem.linear else CentredKernel(problem, primal=method != "dual")
        found = solve(space.problem, build, tol, hard=problem.hard or method == "hard_margin")
    return with_all_rows(space.restore(found), present)


def builder(problem: Problem, method: str) -> Builder:
    """The function that states this problem's primal or dual."""
    if method == "hard_margin" and not problem.classic:
        raise InputError("the hard margin needs the model svc with hinge loss and a free intercept")
    if method == "soft_margin" and problem.hard:
        raise InputError("the soft margin needs a finite C; for C = inf use the method hard_margin or dual")
    if problem.classic:
        return TEXTBOOK[method]
    module: Any = {"svc": variants, "nu_svc": nu_svc, "one_class": one_class}.get(problem.model, regression)
    return module.dual if method == "dual" else module.primal


def solve(problem: Problem, build: Builder, tol: float, *, hard: bool) -> Answer:
    """Solve afresh in better units while Clarabel falls short: the size of alpha is known only afterwards."""
    accuracy = max(tol * 1e-7, 1e-14)  # w and alpha may be no better than the root of the gap
    units, best, least_error = Units.guess(problem, hard=hard), None, np.inf
    for regularisation in REGULARISATIONS:
        formulation = build(units.apply(problem))
        outcome = backend.run(formulation.program, accuracy, regularisation)
        if outcome.error == np.inf:
            continue
        found = read(formulation)
        if outcome.error < least_error:
            best, least_error = units.restore(found), outcome.error
        if outcome.error <= max(tol / 1000, 1e-11) or not found.alpha.any():
            break
        size = abs(found.alpha).max()
        f = 1.0 if problem.model == "svc" else outcome.objective / abs(found.alpha).sum()
        units = replace(units, alpha=units.alpha * size, f=units.f * f)
    if best is None:
        raise ConvergenceError(f"Clarabel gave no point: its status is {outcome.status}")
    return best


def read(formulation: Formulation) -> Answer:
    """A primal's variables are a dual's multipliers, and the other way round."""
    values: dict[str, Any] = {name: variable.value for name, variable in formulation.variables.items()}
    prices: dict[str, Any] = {name: rule.dual_value for name, rule in formulation.constraints.items()}

    def rows(found: dict[str, Any], name: str) -> Any:
        parts = [found[key] for key in (name, f"{name}_star") if key in found]
        return np.hstack(parts) if parts else None

    def number(found: dict[str, Any], name: str, sign: int = 1) -> float | None:
        return sign * np.asarray(found[name]).item() if name in found else None

    if "alpha" in values:
        b, level = number(prices, "balance"), number(prices, "total", -1)
        alpha, w, xi, mu = rows(values, "alpha"), rows(prices, "weights"), rows(prices, "upper"), None
    else:
        b, level = number(values, "b"), number(values, "rho") or number(values, "epsilon", -1)
        alpha, w, xi, mu = rows(prices, "margin"), values["w"], rows(values, "xi"), rows(prices, "slack")
    return Answer(alpha, b, w, level=level, xi=xi, mu=mu, interior=True)

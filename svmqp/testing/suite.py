"""The suite itself: which cases a solver gets, and running them."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from joblib import Parallel, delayed

from ..errors import InputError
from ..inputs import check_choice, check_number
from ..problem import Problem
from .case import KERNELS, TIERS, Case, solved
from .catalogue import all_cases
from .grading import fault
from .isolation import Isolated
from .protocol import Command
from .results import Result, Results, first_of_each_cause
from .shrinking import as_code, shrink

SHRUNK = 3  # failures in one run
MOST_VALUES_SHOWN = 400
NO_ANSWER = {"raised", "crashed", "timeout", "malformed"}
LONGEST = 10**6  # seconds; system timers overflow not far above this


class Suite:
    """The conformance cases for `solver(problem)`, which returns a dict with b, and with alpha or w.

    tol: the solver's stopping tolerance, as a KKT violation or as a relative duality gap.
    kernels, weights, hard_margin: what it supports. Cases that need anything else are skipped.
    tiers: any of "basic", "degenerate" and "ill-conditioned".
    cases: names of cases, `Case`s or `Problem`s, to run in place of the tiers.
    expected_failures: names of cases, or a dict from names to reasons.
    timeout: seconds for a case, in a process of its own. None runs the solver in this one, with no limit.
    size, seed: the number of rows of the planted problems, and which ones they are.
    """

    def __init__(
        self,
        solver: Callable[[Problem], Any],
        *,
        tol: float = 1e-3,
        kernels: Collection[str] = ("linear", "rbf"),
        weights: bool = False,
        hard_margin: bool = False,
        tiers: Collection[str] = TIERS[:2],
        cases: Collection[str | Case | Problem] | None = None,
        expected_failures: Collection[str] = (),
        timeout: float | None = 20.0,
        size: int = 48,
        seed: int = 0,
    ) -> None:
        if not callable(solver):
            raise InputError(f"the solver must be a function of a Problem, not a {type(solver).__name__}")
        self.tol = check_number("tol", tol, "between 0 and 1", lambda value: 0 < value < 1)
        if timeout is not None:
            timeout = check_number(
                "timeout", timeout, f"in (0, {LONGEST:,}] seconds", lambda s: 0 < s <= LONGEST
            )
        self.name = name_in_code(solver)
        if isinstance(solver, Command):
            solver = partial(solver, tol=self.tol)
        self.solver = Isolated(solver, timeout)
        self.kernels = [check_choice("each kernel", kernel, tuple(KERNELS)) for kernel in listed(kernels)]
        self.weights, self.hard_margin, self.size, self.seed = weights, hard_margin, size, seed
        known = all_cases(size=size, seed=seed)
        self.cases = select(known, tiers, cases)
        self.expected = (
            dict(expected_failures)
            if isinstance(expected_failures, Mapping)
            else dict.fromkeys(listed(expected_failures), "expected to fail")
        )
        for name in self.expected:
            named(name, [*known, *self.cases])
        if all(map(self.lacks, self.cases)):
            reasons = "; ".join(sorted(set(map(self.lacks, self.cases))))
            raise InputError(f"no case is left to run: {reasons or 'none chosen'}")

    def lacks(self, case: Case) -> str:
        """Why a case is skipped; empty if it is not."""
        problem = case.problem
        if problem.kernel.name not in self.kernels:
            return f"{problem.kernel.name} kernel not declared"
        if problem.hard and not self.hard_margin:
            return "hard margin not declared"
        return "weights not declared" if (problem.sample_weight != 1).any() and not self.weights else ""

    def run(self, *, jobs: int | None = None, progress: Callable[[Result], None] | None = None) -> Results:
        """Run every case through joblib, with `jobs` as its `n_jobs`, and tell `progress` of each result."""
        if jobs is not None:
            check_number("jobs", jobs, "a whole number other than 0", lambda n: n and n.is_integer())
        # The work is in the solver's processes, so threads are enough to keep the cores busy.
        parallel = Parallel(
            jobs, prefer="threads", return_as="generator", batch_size=1, pre_dispatch="n_jobs"
        )
        tasks = (delayed(grade)(self.solver, case, self.tol, self.lacks(case)) for case in self.cases)
        results = []
        try:
            for result in parallel(tasks):
                if result.status == "failed" and result.name in self.expected:
                    reason = self.expected[result.name]
                    result = replace(result, status="xfailed", message=f"{reason}\n{result.message}")
                results.append(result)
                if progress:
                    progress(result)
            for index in first_of_each_cause(results)[:SHRUNK]:
                results[index] = self.with_snippet(self.cases[index], results[index])
        finally:
            self.solver.close()
        return Results(tuple(results))

    def pytest_parameters(self) -> list[Any]:
        """For `pytest.mark.parametrize`: a function for each case, which a test has only to call."""
        import pytest

        def marks(case: Case) -> list[Any]:
            if reason := self.lacks(case):
                return [pytest.mark.skip(reason=reason)]
            if case.name in self.expected:
                return [pytest.mark.xfail(reason=self.expected[case.name], raises=AssertionError)]
            return []

        return [
            pytest.param(partial(self.check, case), id=f"{case.tier}-{case.name}", marks=marks(case))
            for case in self.cases
        ]

    def check(self, case: Case) -> None:
        """Raise AssertionError if the solver fails this case."""
        __tracebackhide__ = True
        result = grade(self.solver, case, self.tol)
        if result.status == "failed":
            if case.name not in self.expected:
                result = self.with_snippet(case, result)
            raise AssertionError(str(result))

    def with_snippet(self, case: Case, result: Result) -> Result:
        """The failure with code that shows it again, on as few rows as will."""

        def fails(trial: Case) -> bool:
            found = fault(trial, *self.solver(trial.problem), self.tol, diagnose=False)
            if found is None:
                return False
            # One bug can show under several diagnoses, but a crash or an exception is another bug.
            return found[0] == result.cause or NO_ANSWER.isdisjoint({found[0], result.cause})

        small = case if result.cause == "timeout" else shrink(case, fails)  # each trial would cost the limit
        problem = small.problem
        options = {"tol": self.tol, "kernels": [problem.kernel.name]}
        options |= {"weights": True} if (problem.sample_weight != 1).any() else {}
        options |= {"hard_margin": True} if problem.hard else {}
        if small is not case and problem.X.size <= MOST_VALUES_SHOWN:
            lines, chosen = [f"problem = {as_code(problem)}"], "problem"
        elif case.tier == "own":
            return result
        else:
            lines, chosen = [], repr(case.name)
            options |= {"size": self.size, "seed": self.seed}
        arguments = "".join(f", {key}={value!r}" for key, value in options.items())
        call = f"svmqp.testing.check_solver({self.name}, cases=[{chosen}]{arguments})"
        return replace(result, snippet="\n".join(["import svmqp", *lines, call]))


def name_in_code(solver: Callable[[Problem], Any]) -> str:
    """What a snippet calls the solver."""
    if isinstance(solver, Command):
        return repr(solver)
    name = getattr(solver, "__name__", "")
    return name if name.isidentifier() else "solver"


def grade(solver: Isolated, case: Case, tol: float, lacking: str = "") -> Result:
    if lacking:
        return Result(case.name, case.tier, "skipped", message=lacking)
    began = time.monotonic()
    kind, content = solver(case.problem)
    seconds = time.monotonic() - began
    if found := fault(case, kind, content, tol, diagnose=True):
        cause, said = found
        return Result(case.name, case.tier, "failed", cause, f"{said}\nThe case: {case.why}", seconds=seconds)
    return Result(case.name, case.tier, "passed", seconds=seconds)


def listed(values: Any) -> list[Any]:
    """One name is a list of one, and not a list of its letters."""
    return [values] if isinstance(values, str | Case | Problem) else list(values)


def named(name: str, cases: Iterable[Case]) -> Case:
    for case in cases:
        if case.name == name:
            return case
    raise InputError(f"there is no case named {name!r}; `svmqp suite --list` shows them")


def select(known: list[Case], tiers: Collection[str], chosen: Collection[Any] | None) -> list[Case]:
    """The chosen cases, or if there is no choice those of the tiers."""
    tiers = [check_choice("each tier", tier, TIERS) for tier in listed(tiers)]
    if chosen is None:
        return [case for case in known if case.tier in tiers]

    def as_case(item: Any, index: int) -> Case:
        if isinstance(item, Problem):
            return solved(item, f"problem_{index}")
        return item if isinstance(item, Case) else named(item, known)

    return [as_case(item, index) for index, item in enumerate(listed(chosen))]


def check_solver(solver: Callable[[Problem], Any], *, jobs: int | None = None, **options: Any) -> Results:
    """Run a `Suite` with these options. A failure raises AssertionError, which has all the `.results`."""
    __tracebackhide__ = True
    results = Suite(solver, **options).run(jobs=jobs)
    if not results.ok:
        error = AssertionError(f"{len(results.failures)} of {len(results.cases)} cases failed\n\n{results}")
        error.results = results  # type: ignore[attr-defined]
        raise error
    return results

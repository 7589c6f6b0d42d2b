"""`verify` holds an answer to a duality gap, and `audit_answer` to its solver's own tolerance."""

from dataclasses import replace
from typing import Any

import numpy as np

from .. import inputs
from ..answer import Answer
from ..errors import InputError
from ..judge import check_mercer
from ..kernels.rows import Array
from ..problem import Problem, check_problem
from ..reference import ExactSolution
from ..report import Check, Report
from ..solution import Solution
from . import diagnosis, kkt
from .answers import read
from .failure import Failure
from .findings import Finding
from .standards import GRACE, Standard, adding


def verify(
    problem: Problem,
    alpha: Any = None,
    b: Any = None,
    w: Any = None,
    tol: float = 1e-6,
    *,
    diagnose: bool = True,
) -> Finding:
    """Whether an answer is feasible, and its duality gap (P - D) / max(|P|, |D|) is at most `tol`.

    Give `alpha`, `w` or both, or a whole solution in place of `alpha`. Without `b` the best one is taken,
    and without `alpha` the lower bound D comes from a reference solve. For regression, `alpha` holds all
    alpha_i and then all alpha*_i, or just their differences. An answer that fails is tried on nearby
    problems, unless `diagnose` is false.

    >>> problem = Problem([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> verify(problem, alpha=[0.25, 0, 0.25], b=-2).verdict
    'pass'
    >>> verify(problem, alpha=[0.25, 0, 0.25], b=2).diagnosis.code
    'intercept_sign'
    """
    check_problem(problem)
    standard = Standard("gap", check_tol(tol))
    if isinstance(alpha, Solution | ExactSolution):
        if b is not None or w is not None:
            raise InputError("a solution brings its own b and w; give either it, or alpha, b and w")
        solution = alpha.rounded if isinstance(alpha, ExactSolution) else alpha
        answer = read(problem, Answer(solution.alpha, solution.b, solution.w))
        # The internal form keeps digits that the public one has lost. Its slacks belong to its own problem.
        internal = solution.answer
        if solution.problem is not problem:
            internal = replace(internal, xi=None, mu=None)
        report = standard.judge(problem, internal)
    else:
        answer = read(problem, Answer(alpha, b, w))
        report = standard.judge(problem, answer)
    if report.verdict == "pass" and not check_mercer(problem, allow_indefinite=True):
        report = adding(report, Check("convexity", 0, 0, error=np.inf))
    return finding(problem, answer, report, standard, search=diagnose)


def audit_answer(problem: Problem, answer: Answer, solver_tol: float, *, diagnose: bool = True) -> Finding:
    """Whether an answer is feasible, and its KKT violation is at most ten times `solver_tol`.

    Where that leaves f in doubt, or `answer.alpha` is None, the answer is compared with a reference solve.
    """
    check_problem(problem)
    standard, answer = Standard("kkt_violation", GRACE * check_tol(solver_tol)), read(problem, answer)
    report = standard.settle(problem, answer, standard.judge(problem, answer))
    return finding(problem, answer, report, standard, search=diagnose)


def check_tol(tol: Any) -> float:
    return inputs.check_number("tol", tol, "a positive finite number", lambda value: 0 < value < np.inf)


def finding(problem: Problem, answer: Answer, report: Report, standard: Standard, *, search: bool) -> Finding:
    """The report with its failing rows and, unless it passed, its diagnosis."""
    found = Finding.of(
        report, problem=problem, answer=answer, failing_rows=np.zeros(0, int), rows=np.arange(problem.n)
    )
    if report.verdict == "pass":
        return found
    failure = Failure(problem, answer, report, standard)
    return replace(
        found, failing_rows=failing_rows(failure), diagnosis=diagnosis.diagnose(failure, search=search)
    )


@np.errstate(all="ignore")
def failing_rows(failure: Failure) -> Array:
    """The rows whose multipliers are outside the box, then those whose violation is over the limit."""
    problem, report, limit = failure.problem, failure.report, failure.standard.limit
    violations = report.violations
    if failure.answer.alpha is not None:
        multipliers = kkt.place(problem, failure.answer.alpha, limit, trivial=report.trivial)
        outside = ~(multipliers.outside <= report.checks["dual_feasibility"].threshold)
        violations = np.where(outside, np.inf, multipliers.violations(report.excess))
    if report.checks[failure.standard.measure].verdict == "fail":  # a large C makes a gap of small violations
        limit = min(limit, violations.max() / 2)
    worst = np.where(violations > report.noise, violations, 0).reshape(-1, problem.n).max(axis=0)
    return np.argsort(-worst, kind="stable")[: np.count_nonzero(worst > limit)]

"""`verify`: judge an answer by its gap. `audit_answer`: judge it by its solver's own tolerance."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..answer import Answer
from ..judge import assess
from ..problem import Problem
from ..reference import ExactSolution, solve
from ..report import Check, Report
from ..solution import Solution
from .findings import Diagnosis, Finding


def verify(problem: Problem, alpha: Any = None, b: Any = None, w: Any = None, tol: float = 1e-6) -> Finding:
    """Whether an answer is feasible and within a relative duality gap of `tol`."""
    if isinstance(alpha, ExactSolution):
        alpha = alpha.rounded
    if isinstance(alpha, Solution):
        answer = alpha.answer
    else:
        alpha = solve(problem).alpha if alpha is None else np.asarray(alpha, float)
        answer = Answer(alpha, b, None if w is None else np.asarray(w, float))
    return found(problem, assess(problem, answer, tol))


def audit_answer(problem: Problem, answer: Answer, solver_tol: float) -> Finding:
    """Whether an answer's KKT violation is within ten times its solver's stopping tolerance."""
    report = assess(problem, answer, 1e-6)
    kkt = Check("kkt_violation", float(report.violations.max()), 10 * solver_tol)
    checks = report.checks | {
        name: replace(report.checks[name], threshold=np.inf) for name in ("gap", "complementary_slackness")
    }
    return found(problem, replace(report, checks=checks | {kkt.name: kkt}))


def found(problem: Problem, report: Report) -> Finding:
    diagnosis = None if report.verdict == "pass" else Diagnosis("unexplained", "The answer is not optimal.")
    return Finding.of(report, problem=problem, diagnosis=diagnosis)

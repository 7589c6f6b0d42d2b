"""Whether what a solver did on a case is right, to the tolerance that it declares.

Solvers mean different things by a tolerance, so either a KKT violation or a relative gap may meet it. Both
leave |w - w*|^2 at about 4 tol P* or less, which is then tested against the known optimum.
"""

import threading
from typing import Any

import numpy as np

from ..answer import Answer
from ..arithmetic import Floats
from ..errors import InputError
from ..kernels.matrix import KernelMatrix
from ..oracle import Finding, audit_answer, verify
from ..oracle.standards import GRACE, finite
from .case import Case

NO_OPTIMUM = {
    "not_separable": "the classes cannot be separated, so the hard margin has no solution",
    "not_psd": "the kernel is not positive semidefinite, so the dual is not convex",
}
judging = threading.Lock()  # FLINT's working precision belongs to the whole process


def fault(case: Case, kind: str, content: Any, tol: float, *, diagnose: bool) -> tuple[str, str] | None:
    """The cause of a failure and a description, or None. `kind` and `content` are `worker.attempt`'s."""
    if case.status != "optimal" and kind in ("answer", "malformed"):
        return "no_refusal", f"{NO_OPTIMUM[case.status]}: the solver should raise an error"
    if kind != "answer":
        return None if kind == "raised" and case.status != "optimal" else (kind, content)
    answer = Answer(content.get("alpha"), content["b"], content.get("w") if case.problem.linear else None)
    if answer.alpha is None and answer.w is None:
        kernel = case.problem.kernel.name
        return "malformed", f"the {kernel} kernel needs alpha; or declare only the linear one"
    with judging:
        try:
            finding = audit_answer(case.problem, answer, tol, diagnose=False)
        except InputError as error:
            return "malformed", str(error)
        departures = compare(case, finding, tol)
        if not departures and (finding.verdict != "fail" or within_gap(finding, tol)):
            return None
        if diagnose:
            finding = audit_answer(case.problem, answer, tol)
    if finding.diagnosis and not finite(finding.answer):  # every figure would be NaN
        return finding.diagnosis.code, finding.diagnosis.message
    failed = [finding.line(check).strip() for check in finding.checks.values() if check.verdict == "fail"]
    lines = [" ".join(line.split()) for line in failed] + departures
    if finding.diagnosis and finding.verdict == "fail":
        return finding.diagnosis.code, "\n".join([finding.diagnosis.message, *lines])
    return "wrong_answer", "\n".join(lines)


def within_gap(finding: Finding, tol: float) -> bool:
    """Whether the answer is feasible to `tol`, with a gap of at most GRACE times that."""
    answer, alpha = finding.answer, finding.answer.alpha
    if alpha is not None:  # splitting methods such as ADMM meet the box only to their tolerance
        boxed = np.clip(alpha, 0, finding.problem.bounds)
        alpha = boxed if abs(alpha - boxed).max() <= GRACE * tol * boxed.max() else alpha
    report = verify(finding.problem, alpha, answer.b, answer.w, tol, diagnose=False)
    conditions = ("primal_feasibility", "dual_feasibility", "stationarity")
    return report.gap <= GRACE * tol and all(report.checks[name].verdict != "fail" for name in conditions)


@np.errstate(all="ignore")  # an answer may hold NaN or overflow; it then fails
def compare(case: Case, finding: Finding, tol: float) -> list[str]:
    """A line each for w and the decision values, if further from the optimum's than `tol` allows."""
    problem, counted = case.problem, np.flatnonzero(case.problem.sample_weight)
    # g is <w*, phi(x)> at each row, `size` is |w*|, `apart` is |w - w*|, and `width` the spread of phi(x).
    if problem.linear:
        g = problem.X @ case.w
        apart, size = np.linalg.norm(finding.w - case.w), np.linalg.norm(case.w)
        width = np.linalg.norm(problem.X[counted] - problem.X[counted[0]], axis=1).max()
    else:
        best = problem.coefficients(case.alpha)
        delta = problem.coefficients(finding.answer.alpha) - best
        g, moved = Floats().kernel_sum(problem, np.c_[best, delta])[0].T
        apart, size = np.sqrt(abs(delta @ moved)), np.sqrt(abs(best @ g))
        K = KernelMatrix(problem.kernel, problem.X, problem.X)
        diagonal = K.diagonal(counted)
        width = np.sqrt(abs(diagonal + diagonal[0] - 2 * K.block(counted, counted[:1])[:, 0]).max())
    radius = np.sqrt(GRACE * tol * case.objective)
    if case.tier == "ill-conditioned":  # at a tiny C, the objective says nothing about w
        radius = min(radius, size / 2)
    # Where f = g + b for an optimal b, the offsets all equal that b.
    offsets = (finding.decision_values - g)[counted]
    error = abs(offsets - np.clip((offsets.max() + offsets.min()) / 2, *case.b_interval)).max()
    limit, lines = radius * width + GRACE * tol, []
    if not apart <= radius:
        lines.append(
            f"w is {apart:.2g} from the optimum's, whose norm is {size:.2g}; the limit is {radius:.2g}"
        )
    if not error <= limit:
        lines.append(f"decision values are up to {error:.2g} from the optimum's; the limit is {limit:.2g}")
    return lines

"""What can be said of a failure with no guess at its cause."""

import numpy as np

from ..answer import Answer
from ..arithmetic import Floats
from ..errors import NotSeparableError, SvmqpError
from ..judge.statement import infeasibility, state
from .failure import Failure
from .findings import Diagnosis
from .standards import MOST_ROWS_SOLVED, finite, sensitivity, vanishes


def not_finite(answer: Answer) -> Diagnosis | None:
    """NaN or overflow, and which parts of the answer hold it."""
    if finite(answer):
        return None
    spoilt = [name for name in ("alpha", "b", "w") if not finite(Answer(getattr(answer, name)))]
    where = " and ".join(spoilt) or "the answer"
    return Diagnosis("unexplained", f"There is NaN, infinity or a number near overflow in {where}.")


def undecided(failure: Failure) -> Diagnosis | None:
    """The cases in which no condition is known to be broken."""
    report, standard = failure.report, failure.standard
    if "convexity" in report.checks:
        message = "The answer is a stationary point. The kernel is not shown to be positive semidefinite"
        return Diagnosis("unexplained", f"{message} on these data, so that need not be the optimum.")
    if (distance := report.checks.get("distance")) and distance.verdict != "pass":
        message = f"The solver met its tolerance ({standard.shown(report)}), which is too loose to fix w here"
        advice = "Fit again with a smaller tolerance."
        if not distance.value:
            return Diagnosis("unexplained", f"{message}, and no reference solve could decide. {advice}")
        off = f"f is off by {distance.value:.0%} of the optimum's range"
        return Diagnosis("stopped_early", f"{message}: {off}. {advice}")
    if report.verdict == "inconclusive":
        return Diagnosis(
            "unexplained", f"Rounding in {report.arithmetic} arithmetic could change the verdict."
        )
    return None


def problem_at_fault(failure: Failure) -> Diagnosis | None:
    """Whether no answer could pass: there is no optimum, or float64 cannot hold it."""
    problem, answer, standard = failure.problem, failure.answer, failure.standard
    if answer.alpha is None or problem.n > MOST_ROWS_SOLVED or problem.kernel.name == "sigmoid":
        return None
    # The solve below is spared where rounding alpha could not matter and an optimum surely exists.
    rounding = Floats.eps * sensitivity(problem, answer.alpha)
    if standard.measure == "gap":
        rounding *= max(1, problem.bounds.sum() / failure.report.scale)
    marginless = problem.model == "nu_svc" and (failure.report.trivial or failure.report.gap > 0.5)
    if not problem.hard and not marginless and rounding < standard.limit / 100:
        return None
    try:
        best = standard.optimum(problem)
    except NotSeparableError:
        return Diagnosis(
            "unexplained", "The problem is at fault: the classes overlap, so C = inf has no optimum."
        )
    except SvmqpError:
        return None
    if marginless and vanishes(best):
        return Diagnosis(
            "unexplained",
            f"The problem is at fault: nu = {problem.nu:g} is so small that the optimum is w = 0.",
        )
    rounded = Answer(best.alpha, None if answer.b is None else best.b, None if answer.w is None else best.w)
    report = standard.judge(problem, rounded)
    if report.verdict != "fail":
        return None
    remedy = "Give w as well, or rescale" if problem.linear and answer.w is None else "Rescale"
    return Diagnosis(
        "unexplained",
        "The problem is at fault, not the solver: even the optimum fails once it is rounded to float64"
        f" ({standard.shown(report)}). {remedy} the features or C.",
    )


def symptom(failure: Failure, ending: str = "") -> Diagnosis:
    """What is measurably wrong, with no claim about the cause."""
    problem, alpha, report = failure.problem, failure.answer.alpha, failure.report
    failed = {name: check for name, check in report.checks.items() if check.verdict == "fail"}
    if drift := failed.get("support_vectors"):
        message = (
            f"The model's support vectors differ from the rows of X, by enough to move f by {drift.value:.1e}"
        )
        return Diagnosis("unexplained", f"{message}: it has lost digits, or it was fitted to other data.")
    if feasibility := failed.get("dual_feasibility"):
        statement = state(problem, Floats())
        outside, imbalance = infeasibility(problem, statement, alpha)
        if outside.max() > feasibility.threshold * abs(alpha).max() or feasibility.row is not None:
            j = outside.argmax()
            top = statement.cost[j] if statement.boxed[j] else np.inf
            return Diagnosis(
                "box_violated", f"A multiplier is {alpha[j]:.6g}, outside [0, {top:.6g}].{ending}"
            )
        equality = "sum y_i alpha_i = 0" if problem.model == "svc" else "their equality constraint"
        return Diagnosis("equality_violated", f"The multipliers miss {equality} by {imbalance:.3g}.{ending}")
    if alpha is not None and failure.answer.w is not None and "stationarity" in failed:
        return Diagnosis("unexplained", f"w is not the sum of y_i alpha_i x_i.{ending}")
    if problem.hard and alpha is None and "primal_feasibility" in failed:
        return Diagnosis("unexplained", f"Some rows are inside the hard margin.{ending}")
    message = f"The answer is feasible but not optimal ({failure.standard.shown(report)})"
    return Diagnosis("stopped_early", f"{message}, as when a solver stops too soon.{ending}")

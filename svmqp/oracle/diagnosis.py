"""Why an answer did not pass: the problem's own fault, a nearby problem that it does solve, or a symptom."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..answer import Answer
from ..arithmetic import Floats
from ..errors import NotSeparableError, SvmqpError
from ..judge.statement import infeasibility, state
from ..report import Report
from .findings import Diagnosis
from .nearby import FAMILIES, Failure, Guess
from .standards import GRACE, MOST_ROWS_SOLVED, USUAL_TOL, Standard, finite, pinned, sensitivity, vanishes

CLEARLY = 8  # a guess must improve on the answer by this factor, or it may only be fitting noise
WORDS = {"gap": "gap", "kkt_violation": "KKT violation", "gradient": "relative gradient"}


Baselines = list[tuple[Standard, Report]]


@np.errstate(all="ignore")
def diagnose(failure: Failure, *, search: bool) -> Diagnosis:
    """Without `search` this only reads the report."""
    if not finite(failure.answer):
        return Diagnosis("unexplained", "The answer holds NaN, infinity or a number near overflow.")
    if settled := (search and problem_at_fault(failure)) or undecided(failure):
        return settled
    if not search:
        return symptom(failure)
    baselines = standards(failure)
    for family in FAMILIES:
        if diagnosis := best_confirmed(failure, family(failure), baselines):
            return diagnosis
        if failure.out_of_time:
            return symptom(failure, " The search for a problem that it does solve ran out of time.")
    return symptom(failure, " It solves none of the nearby problems that were tried.")


def shown(standard: Standard, report: Report) -> str:
    return f"{WORDS[standard.measure]} {report.checks[standard.measure].value:.1e}"


def undecided(failure: Failure) -> Diagnosis | None:
    """The cases in which no condition is known to be broken."""
    report, standard = failure.report, failure.standard
    if "convexity" in report.checks:
        message = "The answer is a stationary point. The kernel is not shown to be positive semidefinite"
        return Diagnosis("unexplained", f"{message} on these data, so that need not be the optimum.")
    if (distance := report.checks.get("distance")) and distance.verdict != "pass":
        message = (
            f"The solver met its tolerance ({shown(standard, report)}), which is too loose to fix w here"
        )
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
        f" ({shown(standard, report)}). {remedy} the features or C.",
    )


def standards(failure: Failure) -> Baselines:
    """The standards by which a guess may be confirmed, each with its report on the answer as it is.

    A solver that has the wrong C, and also stops where LIBSVM does, meets no tight standard anywhere.
    So the usual tolerance serves too, if the answer fails even that.
    """
    found = [(failure.standard, failure.report)]
    if failure.standard.measure == "gap" or failure.standard.limit < GRACE * USUAL_TOL:
        usual = replace(failure.standard, measure="kkt_violation", limit=GRACE * USUAL_TOL)
        if (report := usual.judge(failure.problem, failure.answer)).verdict == "fail":
            found.append((usual, report))
    return found


def best_confirmed(failure: Failure, guesses: Iterator[Guess], baselines: Baselines) -> Diagnosis | None:
    """The first guess that the judge passes, unless it only just passes and a later one does far better."""
    best, least = None, np.inf
    for guess in guesses:
        if (found := confirm(failure, guess, baselines)) and found[1] < least / 3:
            best, least = found
        if least <= 1 / GRACE or failure.out_of_time:
            break
    return best


def confirm(failure: Failure, guess: Guess, baselines: Baselines) -> tuple[Diagnosis, float] | None:
    """The guess as a diagnosis if the judge passes it, with the share of the limit that it uses."""
    answer = replace(failure.answer, **guess.answer)
    try:
        problem = failure.problem.replace(**guess.problem) if guess.problem else failure.problem
        if (
            answer.alpha is not None
            and answer.w is None
            and not failure.probe(problem, answer.alpha).plausible()
        ):
            return None
        for standard, before in baselines:
            if standard.measure == "gradient" and (problem.loss == "hinge" or problem.intercept == "free"):
                continue
            after = standard.judge(problem, answer)
            # A kernel that is flat enough lets almost any alpha pass.
            flat = guess.problem.keys() & {"X", "kernel"} and not pinned(problem, after)
            if after.verdict == "pass" and not flat and clearly_better(after, before):
                sentence = guess.sentence.replace("{b}", f"{after.b:.6g}")
                share = after.checks[standard.measure].value / standard.limit
                return Diagnosis(guess.code, f"{sentence} ({shown(standard, after)})."), share
    except SvmqpError:  # no such problem, or none with a solution
        pass
    return None


def clearly_better(after: Report, before: Report) -> bool:
    failed = [
        name for name, check in before.checks.items() if check.verdict == "fail" and name in after.checks
    ]
    return all(CLEARLY * after.checks[name].value <= before.checks[name].value for name in failed)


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
    message = f"The answer is feasible but not optimal ({shown(failure.standard, report)})"
    return Diagnosis("stopped_early", f"{message}, as when a solver stops too soon.{ending}")

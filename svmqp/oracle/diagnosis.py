"""Why an answer did not pass: the problem's own fault, a nearby problem that it does solve, or a symptom."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..errors import SvmqpError
from ..report import Report
from .failure import Failure
from .findings import Diagnosis
from .nearby import FAMILIES, Guess
from .standards import GRACE, USUAL_TOL, Standard, pinned
from .symptoms import not_finite, problem_at_fault, symptom, undecided

CLEARLY = 8  # a guess must improve on the answer by this factor, or it may only be fitting noise

Baselines = list[tuple[Standard, Report]]


@np.errstate(all="ignore")
def diagnose(failure: Failure, *, search: bool) -> Diagnosis:
    """Without `search` this only reads the report."""
    if settled := not_finite(failure.answer) or (search and problem_at_fault(failure)) or undecided(failure):
        return settled
    if not search:
        return symptom(failure)
    baselines = standards(failure)
    for family in FAMILIES:
        if diagnosis := best_confirmed(failure, family(failure), baselines):
            return diagnosis
        if failure.out_of_time:
            return symptom(failure, " The search for a problem that it does solve ran out of time.")
    ending = " It solves none of the nearby problems that were tried."
    usual, report = baselines[-1]
    if report.verdict == "pass" and pinned(failure.problem, report):
        ending += f" It is within ten times LIBSVM's usual tolerance ({usual.shown(report)})."
    return symptom(failure, ending)


def standards(failure: Failure) -> Baselines:
    """The standards by which a guess may be confirmed, each with its report on the answer as it is.

    A solver that has the wrong C, and also stops where LIBSVM does, meets no tight standard anywhere.
    So the usual tolerance serves too, if the answer fails even that.
    """
    found = [(failure.standard, failure.report)]
    if failure.standard.measure == "gap" or failure.standard.limit < GRACE * USUAL_TOL:
        usual = replace(failure.standard, measure="kkt_violation", limit=GRACE * USUAL_TOL)
        found.append((usual, usual.judge(failure.problem, failure.answer)))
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
        alpha_alone = answer.alpha is not None and answer.w is None
        if alpha_alone and not failure.probe(problem, answer.alpha).plausible():
            return None
        for standard, before in baselines:
            if before.verdict != "fail":
                continue
            if standard.measure == "gradient" and (problem.loss == "hinge" or problem.intercept == "free"):
                continue
            after = standard.judge(problem, answer)
            # A kernel that is flat enough lets almost any alpha pass.
            flat = guess.problem.keys() & {"X", "kernel"} and not pinned(problem, after)
            if after.verdict == "pass" and not flat and clearly_better(after, before):
                sentence = guess.sentence.replace("{b}", f"{after.b:.6g}")
                share = after.checks[standard.measure].value / standard.limit
                return Diagnosis(guess.code, f"{sentence} ({standard.shown(after)})."), share
    except SvmqpError:  # no such problem, or none with a solution
        pass
    return None


def clearly_better(after: Report, before: Report) -> bool:
    """Whether every check that failed has improved by the factor CLEARLY."""
    failed = [
        name for name, check in before.checks.items() if check.verdict == "fail" and name in after.checks
    ]
    return all(CLEARLY * after.checks[name].value <= before.checks[name].value for name in failed)

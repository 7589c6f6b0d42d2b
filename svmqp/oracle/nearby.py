"""Guesses at what a failed answer does solve, the simplest first. The judge must confirm one."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from scipy.optimize import brentq

from ..answer import Answer
from ..errors import SvmqpError
from ..judge.verdict import ratio
from ..kernels.definitions import Scaled
from ..kernels.rows import Array
from ..problem import Problem
from ..report import Report
from .probe import Probe
from .rescalings import rescalings
from .standards import GRACE, USUAL_TOL, Standard

SEARCH_SECONDS = 20.0  # no further guess is begun after this long
SAME = 2e-3  # parameters within this of each other, relatively, are not told apart


@dataclass(frozen=True, eq=False)
class Guess:
    """That the failed answer, changed by `answer`, solves its problem changed by `problem`."""

    code: str
    sentence: str  # "{b}" stands for the intercept that the judge finds
    problem: dict[str, Any] = field(default_factory=dict)
    answer: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Failure:
    """An answer that did not meet a standard."""

    problem: Problem
    answer: Answer
    report: Report
    standard: Standard
    deadline: float = field(default_factory=lambda: time.monotonic() + SEARCH_SECONDS)

    @cached_property
    def suspects(self) -> Array:
        return np.argsort(-self.report.violations)

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() > self.deadline

    def probe(self, problem: Problem, alpha: Array) -> Probe:
        return Probe(problem, alpha, self.suspects, max(self.standard.limit, GRACE * USUAL_TOL))


def signs(failure: Failure) -> Iterator[Guess]:
    problem, alpha, b, w = failure.problem, failure.answer.alpha, failure.answer.b, failure.answer.w
    if b:
        sentence = f"The answer is optimal with b = {-b:.6g} in place of {b:.6g} (LIBSVM's rho is -b)"
        yield Guess("intercept_sign", sentence, answer={"b": -b})
    if b is not None:
        sentence = f"The answer is optimal with b = {{b}} in place of {b:.6g}"
        yield Guess("wrong_intercept", sentence, answer={"b": None})
    if problem.classes is None:
        return
    opposite = {"b": b and -b, "w": None if w is None else -w}
    if alpha is not None and alpha.max() <= 0:
        opposite["alpha"] = -alpha
    if w is not None or "alpha" in opposite:
        yield Guess("labels_swapped", "The answer is optimal with the two classes exchanged", answer=opposite)
    if alpha is not None and alpha.min() < 0 <= (alpha * problem.y).min():
        sentence = "The multipliers are signed, y_i alpha_i; without their signs they are optimal"
        yield Guess("box_violated", sentence, answer={"alpha": abs(alpha)})


def variants(failure: Failure) -> Iterator[Guess]:
    """The other losses and intercepts: LIBLINEAR's problems in place of LIBSVM's, or the reverse."""
    problem, alpha, b = failure.problem, failure.answer.alpha, failure.answer.b
    if problem.model != "svc" or problem.hard:
        return
    intercepts: dict[str, dict[str, Any]] = {"": {}}
    if problem.intercept != "free":
        intercepts["a free intercept"] = {"intercept": "free"}
    if problem.intercept != "absent" and abs(b or 0) <= USUAL_TOL:
        intercepts["no intercept, and so no constraint sum y_i alpha_i = 0"] = {"intercept": "absent"}
    scalings = [1.0]
    if alpha is not None and b and 0 < (square := ratio(b, alpha @ problem.y)) < 1e12:
        # Any imbalance fits b = scaling^2 sum y_i alpha_i for some scaling, so only a power of ten counts.
        scalings.append(10.0 ** round(np.log10(square) / 2))
    for scaling in scalings:
        if (problem.intercept, problem.intercept_scaling) != ("penalised", scaling):
            words = f"b penalised as the weight of a constant feature {scaling:.6g}, as in LIBLINEAR"
            intercepts[words] = {"intercept": "penalised", "intercept_scaling": scaling}
    losses: dict[str, dict[str, Any]] = {"": {}, "the plain hinge loss": {"loss": "hinge"}}
    if problem.loss == "hinge":
        squared = {"loss": "squared_hinge"}
        losses = {"": {}, "the squared hinge loss, C xi^2": squared}
        losses["the squared hinge loss, C xi^2 / 2"] = squared | {"C": problem.C / 2}
    for loss, intercept in list(product(losses, intercepts))[1:]:
        changes = losses[loss] | intercepts[intercept]
        unconstrained = changes.get("intercept") == "absent"
        code = "squared_hinge" if loss else "equality_violated" if unconstrained else "penalised_intercept"
        sentence = f"The answer is optimal with {', and '.join(filter(None, (loss, intercept)))}"
        yield Guess(code, sentence, changes, {"b": 0.0} if unconstrained else {})


def costs(failure: Failure) -> Iterator[Guess]:
    problem, alpha = failure.problem, failure.answer.alpha
    if problem.model in ("nu_svc", "one_class"):
        return
    C, n, weights = problem.C, problem.n, problem.sample_weight
    known = {"your C divided by n": C / n, "your C times n": C * n, "1 / your C": 1 / C}
    known |= {"half your C": C / 2, "twice your C": 2 * C}
    if np.ptp(weights) > 0 or weights[0] != 1:
        yield Guess("wrong_C", "The answer is optimal if the weights are ignored", {"sample_weight": None})
    if alpha is None:
        estimate = cost_from_norm(failure)
    elif problem.loss == "hinge":
        each = np.divide(abs(problem.coefficients(alpha)), weights, out=np.zeros(n), where=weights > 0)
        estimate = each.max()
    else:
        estimate = ratio(alpha.sum(), 2 * weights @ np.maximum(-failure.report.excess, 0))
    if problem.classic and not problem.hard and failure.report.excess[weights > 0].min() > -GRACE * USUAL_TOL:
        yield Guess(
            "wrong_C", f"The answer is optimal for the hard margin, C = inf, not {C:g}", {"C": np.inf}
        )
    for value, words in tidy(estimate, C, known, reach=0.3 if alpha is None else SAME):
        yield Guess("wrong_C", f"The answer is optimal for C = {value:.6g}{words}", {"C": value})
    if alpha is not None and problem.classes is not None and problem.loss == "hinge":
        low, high = (each[problem.y == sign].max() for sign in (-1, 1))
        if min(low, high) > 0 and abs(low / high - 1) > SAME:
            first, second = problem.classes
            sentence = (
                f"The answer is optimal for C = {low:.6g} in class {first} and {high:.6g} in class {second}"
            )
            changes = {"C": 1.0, "sample_weight": weights * np.where(problem.y > 0, high, low)}
            yield Guess("wrong_C", sentence, changes)


def cost_from_norm(failure: Failure) -> float:
    """The C whose optimum has the answer's |w|, which never falls as C rises. NaN if none is found."""
    problem = failure.problem

    def excess(step: float) -> float:
        if failure.out_of_time:
            raise ValueError
        norm = failure.standard.optimum(problem.replace(C=start * 10**step)).norm_w
        return norm / failure.report.norm_w - 1

    start = 1.0 if problem.hard else problem.C
    try:
        ends = (-8, 0) if excess(0) > 0 else (0, 6)
        return start * 10 ** brentq(excess, *ends, xtol=1e-8, maxiter=25, disp=False)
    except (ValueError, ZeroDivisionError, SvmqpError):
        return np.nan


def nus(failure: Failure) -> Iterator[Guess]:
    """Where a model has no C, nu sets the penalty, and so the code is the same."""
    problem, answer = failure.problem, failure.answer
    if problem.model in ("svc", "svr") or answer.alpha is None:
        return
    beta, counted = problem.coefficients(answer.alpha), problem.sample_weight > 0
    scale = (
        1.0 if problem.regression else ratio(1, (abs(beta[counted]) / problem.sample_weight[counted]).max())
    )
    for value, words in tidy(scale * abs(beta).sum() / problem.bounds.sum(), problem.nu, {}):
        scaled = {
            name: part * scale for name in ("b", "w", "level") if (part := getattr(answer, name)) is not None
        }
        alpha = np.maximum(np.r_[beta, -beta], 0) if problem.regression else answer.alpha * scale
        code = "unexplained" if problem.regression else "wrong_C"
        yield Guess(
            code,
            f"The answer is optimal for nu = {value:.6g}{words}",
            {"nu": value},
            scaled | {"alpha": alpha},
        )


def tubes(failure: Failure) -> Iterator[Guess]:
    """The support vector nearest to f is on the edge of the tube that the solver used."""
    problem, alpha = failure.problem, failure.answer.alpha
    if problem.model == "svr" and alpha is not None and alpha.max() > 0:
        nearest = problem.epsilon - failure.report.excess[alpha > USUAL_TOL * alpha.max()].max()
        for value, words in tidy(nearest, problem.epsilon, {}):
            yield Guess(
                "unexplained", f"The answer is optimal for epsilon = {value:.6g}{words}", {"epsilon": value}
            )


def gammas(failure: Failure) -> Iterator[Guess]:
    problem, kernel = failure.problem, failure.problem.kernel
    if not isinstance(kernel, Scaled):
        return
    gamma = float(kernel.gamma)
    known = {
        "half your gamma": gamma / 2,
        "twice your gamma": 2 * gamma,
        "1 / (2 sigma^2) with your gamma as sigma": 1 / (2 * gamma**2),
        "1 / (2 sigma^2) with your gamma as sigma^2": 1 / (2 * gamma),
        "1 / sigma^2 with your gamma as sigma": 1 / gamma**2,
        "1 / your gamma": 1 / gamma,
        "sigma, where your gamma is 1 / (2 sigma^2)": (2 * gamma) ** -0.5,
        "1 / the number of features": 1 / problem.X.shape[1],
        'what gamma="scale" gives': replace(kernel, gamma="scale").resolved(problem.X).gamma,
    }

    def guess(value: float, words: str) -> Guess:
        sentence = f"The answer is optimal for gamma = {value:.6g}{words}"
        return Guess("wrong_gamma", sentence, {"kernel": replace(kernel, gamma=value)})

    yield from (guess(value, f", which is {name}") for name, value in known.items() if value != gamma)
    probe = failure.probe(problem, failure.answer.alpha)
    for factor in probe.factors(lambda factor: probe.values(replace(kernel, gamma=gamma * factor))):
        yield from (guess(*value) for value in tidy(gamma * factor, gamma, {}))


def features(failure: Failure) -> Iterator[Guess]:
    problem, kernel = failure.problem, failure.problem.kernel
    if not problem.linear and not isinstance(kernel, Scaled):
        return
    for words, X in rescalings(problem.X):
        sentence = f"The answer is optimal with {words}"
        yield Guess("rescaled_features", sentence, {"X": X})
        if isinstance(kernel, Scaled):
            changes = {"X": X, "kernel": replace(kernel, gamma="scale")}
            yield Guess("rescaled_features", f'{sentence}, and gamma="scale" taken after that', changes)
    if problem.linear and failure.answer.alpha is not None:
        probe = failure.probe(problem, failure.answer.alpha)
        values = probe.values(kernel)
        for factor in probe.factors(lambda factor: values * factor**2):
            for value, _ in tidy(factor, 1.0, {}):
                sentence = (
                    f"The answer is optimal with X times {value:.6g}, or the kernel times {value**2:.6g}"
                )
                yield Guess("rescaled_features", sentence, {"X": problem.X * value})


def tidy(
    estimate: float, given: float, known: dict[str, float], reach: float = SAME
) -> Iterator[tuple[float, str]]:
    """The values that an estimate may stand for, with words for each: known ones, round ones, then itself."""
    if not 0 < estimate < np.inf or abs(given / estimate - 1) <= SAME:
        return
    values = {
        value: f", which is {name}" for name, value in known.items() if abs(value / estimate - 1) <= reach
    }
    for value in (*(float(f"{estimate:.{digits}g}") for digits in (1, 2, 4)), float(estimate)):
        if abs(value / estimate - 1) <= max(reach, 0.02):
            values.setdefault(value, f", not {given:.6g}")
    yield from (item for item in values.items() if item[0] != given)


FAMILIES = signs, variants, costs, nus, tubes, gammas, features

"""Guesses at what a failed answer does solve, the simplest first. The judge must confirm one."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.optimize import brentq

from ..errors import SvmqpError
from ..judge.verdict import ratio
from ..kernels import RBF, Linear
from ..kernels.definitions import Scaled
from ..kernels.rows import Array
from ..problem import Problem
from .failure import Failure
from .rescalings import rescalings
from .standards import GRACE, USUAL_TOL

SAME = 2e-3  # parameters within this of each other, relatively, are not told apart
ROUND = 0.02  # an estimate may stand for a round number that is this near

Changes = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Guess:
    """That the failed answer, changed by `answer`, solves its problem changed by `problem`."""

    code: str
    sentence: str  # "{b}" stands for the intercept that the judge finds
    problem: Changes = field(default_factory=dict)
    answer: Changes = field(default_factory=dict)


def signs(failure: Failure) -> Iterator[Guess]:
    """The right problem, with another b or another convention for signs."""
    problem, alpha, b, w = failure.problem, failure.answer.alpha, failure.answer.b, failure.answer.w
    if b:
        sentence = f"The answer is optimal with b = {-b:.6g} in place of {b:.6g}, which is LIBSVM's rho"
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
    if failure.problem.model != "svc" or failure.problem.hard:
        return
    losses, intercepts = other_losses(failure.problem), other_intercepts(failure)
    for words, changes in intercepts.items():
        code = "equality_violated" if changes["intercept"] == "absent" else "penalised_intercept"
        yield variant(code, words, changes)
    for loss, loss_changes in losses.items():
        yield variant("squared_hinge", loss, loss_changes)
        for words, changes in intercepts.items():
            yield variant("squared_hinge", f"{loss}, and {words}", loss_changes | changes)


def variant(code: str, words: str, changes: Changes) -> Guess:
    answer = {"b": 0.0} if changes.get("intercept") == "absent" else {}
    return Guess(code, f"The answer is optimal with {words}", changes, answer)


def other_losses(problem: Problem) -> dict[str, Changes]:
    if problem.loss != "hinge":
        return {"the plain hinge loss": {"loss": "hinge"}}
    return {
        "the squared hinge loss, C xi^2": {"loss": "squared_hinge"},
        "the squared hinge loss, C xi^2 / 2": {"loss": "squared_hinge", "C": problem.C / 2},
    }


def other_intercepts(failure: Failure) -> dict[str, Changes]:
    problem, alpha, b = failure.problem, failure.answer.alpha, failure.answer.b
    intercepts: dict[str, Changes] = {}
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
    return intercepts


def costs(failure: Failure) -> Iterator[Guess]:
    """No weights, the hard margin, and then the C that the answer itself suggests."""
    problem, alpha = failure.problem, failure.answer.alpha
    if problem.model in ("nu_svc", "one_class"):
        return
    C, n, weights = problem.C, problem.n, problem.sample_weight
    if (weights != 1).any():
        yield Guess("wrong_C", "The answer is optimal if the weights are ignored", {"sample_weight": None})
    if problem.classic and not problem.hard and failure.report.excess[weights > 0].min() > -GRACE * USUAL_TOL:
        sentence = f"The answer is optimal for the hard margin, C = inf, not {C:g}"
        yield Guess("wrong_C", sentence, {"C": np.inf})
    if alpha is None:
        estimate = cost_from_norm(failure)
    elif problem.loss == "hinge":  # some multiplier is at its bound
        estimate = per_weight(problem, alpha).max()
    else:  # alpha_i = 2 C_i xi_i
        estimate = ratio(alpha.sum(), 2 * weights @ np.maximum(-failure.report.excess, 0))
    known = {
        "your C divided by n": C / n,
        "your C times n": C * n,
        "1 / your C": 1 / C,
        "half your C": C / 2,
        "twice your C": 2 * C,
    }
    for value, words in tidy(estimate, C, known, reach=0.3 if alpha is None else SAME):
        yield Guess("wrong_C", f"The answer is optimal for C = {value:.6g}{words}", {"C": value})
    if alpha is not None and problem.classes is not None and problem.loss == "hinge":
        yield from class_costs(problem, alpha)


def class_costs(problem: Problem, alpha: Array) -> Iterator[Guess]:
    """A C for each class, where their largest multipliers differ."""
    low, high = (per_weight(problem, alpha)[problem.y == sign].max() for sign in (-1, 1))
    if min(low, high) > 0 and abs(low / high - 1) > SAME:
        first, second = problem.classes  # type: ignore[misc]
        sentence = (
            f"The answer is optimal for C = {low:.6g} in class {first} and {high:.6g} in class {second}"
        )
        weights = problem.sample_weight * np.where(problem.y > 0, high, low)
        yield Guess("wrong_C", sentence, {"C": 1.0, "sample_weight": weights})


def per_weight(problem: Problem, alpha: Array) -> Array:
    """Each row's multiplier for a unit of its weight, which is C where it is at its bound."""
    weights = problem.sample_weight
    return np.divide(abs(problem.coefficients(alpha)), weights, out=np.zeros(problem.n), where=weights > 0)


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
    beta = problem.coefficients(answer.alpha)
    if problem.regression:
        code, scale, alpha = "unexplained", 1.0, np.maximum(np.r_[beta, -beta], 0)
    else:  # the solver's own scale is undone, so that the largest multiplier is at its bound
        scale = ratio(1, per_weight(problem, answer.alpha).max())
        code, alpha = "wrong_C", scale * answer.alpha
    given = {"b": answer.b, "w": answer.w, "level": answer.level}
    scaled = {name: scale * part for name, part in given.items() if part is not None} | {"alpha": alpha}
    for value, words in tidy(scale * abs(beta).sum() / problem.bounds.sum(), problem.nu, {}):
        yield Guess(code, f"The answer is optimal for nu = {value:.6g}{words}", {"nu": value}, scaled)


def tubes(failure: Failure) -> Iterator[Guess]:
    """The support vector nearest to f is on the edge of the tube that the solver used."""
    problem, alpha = failure.problem, failure.answer.alpha
    if problem.model == "svr" and alpha is not None and alpha.max() > 0:
        nearest = problem.epsilon - failure.report.excess[alpha > USUAL_TOL * alpha.max()].max()
        for value, words in tidy(nearest, problem.epsilon, {}):
            sentence = f"The answer is optimal for epsilon = {value:.6g}{words}"
            yield Guess("unexplained", sentence, {"epsilon": value})


def gammas(failure: Failure) -> Iterator[Guess]:
    """The common confusions of gamma with sigma, and then any gamma."""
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
    """The common rescalings, and for the linear kernel any uniform one."""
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


def kernels(failure: Failure) -> Iterator[Guess]:
    """svmqp's default kernel is linear and most libraries' is RBF, so one is easily left for the other."""
    problem, alpha = failure.problem, failure.answer.alpha
    if isinstance(problem.kernel, Scaled):
        yield Guess("unexplained", "The answer is optimal with the linear kernel", {"kernel": Linear()})
    elif problem.linear and alpha is not None and failure.answer.w is None:
        usual = float(RBF().resolved(problem.X).gamma)
        probe = failure.probe(problem, alpha)
        for factor in probe.factors(lambda factor: probe.values(RBF(usual * factor))):
            for gamma in roundings(usual * factor):
                sentence = (
                    f"The answer is optimal with the rbf kernel at gamma = {gamma:.6g}, not the linear one"
                )
                yield Guess("unexplained", sentence, {"kernel": RBF(gamma)})


def roundings(estimate: float, reach: float = ROUND) -> list[float]:
    """The round numbers within this relative distance of an estimate, the roundest first; then itself."""
    values = [float(f"{estimate:.{digits}g}") for digits in (1, 2, 4)] + [float(estimate)]
    return [value for value in dict.fromkeys(values) if abs(value / estimate - 1) <= reach]


def tidy(
    estimate: float, given: float, known: dict[str, float], reach: float = SAME
) -> Iterator[tuple[float, str]]:
    """The values that an estimate may stand for, with words for each: known ones, round ones, then itself."""
    if not 0 < estimate < np.inf or abs(given / estimate - 1) <= SAME:
        return
    values = {
        value: f", which is {name}" for name, value in known.items() if abs(value / estimate - 1) <= reach
    }
    for value in roundings(estimate, max(reach, ROUND)):
        values.setdefault(value, f", not {given:.6g}")
    yield from (item for item in values.items() if item[0] != given)


FAMILIES = signs, variants, costs, nus, tubes, gammas, features, kernels

"""Every model's dual as one problem, which is all that the solvers know:

    minimise    beta'K beta/2 + p'beta + sum ridge_j beta_j^2/2
    subject to  0 <= sign_j beta_j <= cap_j,   and a fixed sum of beta in each group.

With g the gradient, each group has a multiplier lambda, and beta is optimal when g_j + lambda is zero
where beta_j is free, at least zero where it can only rise, and at most zero where it can only fall.
For the classic problem beta = y alpha, p = -y, there is one group, and lambda is b.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..answer import Answer
from ..arithmetic import Arithmetic
from ..kernels.rows import Array
from ..problem import Problem


@dataclass(frozen=True, eq=False)
class StandardForm:
    """The variables are in order of group. Rows of weight zero have none."""

    problem: Problem
    slot: Array  # each variable's place in alpha
    sign: Array
    cap: Array  # the hard margin has none; C stands in
    p: Array
    ridge: Array
    group: Array
    totals: list[Any]  # empty where the intercept is not free
    constant: Any  # a penalised intercept is the weight of one more feature, which has this value
    base: float  # regression's targets are measured from this

    @property
    def row(self) -> Array:
        return self.slot % self.problem.n

    @property
    def low(self) -> Array:
        return np.where(self.sign > 0, 0 * self.cap, -self.cap)

    @property
    def high(self) -> Array:
        return np.where(self.sign > 0, self.cap, 0 * self.cap)

    def feasible(self, alpha: Array, eps: Any) -> Array:
        """A feasible beta near a guess at alpha. Free variables move first, so as to keep its active set."""
        low, high = self.low, self.high
        beta = np.clip(self.sign * alpha[self.slot], low, high)
        for group, total in enumerate(self.totals):
            members = np.flatnonzero(self.group == group)
            missing = total - beta[members].sum()
            if abs(missing) > eps * abs(beta[members]).sum():
                members = members[np.argsort(~((low < beta) & (beta < high))[members], kind="stable")]
                end = (high if missing > 0 else low)[members]
                room = abs(end - beta[members])
                left = np.maximum(abs(missing) - np.r_[0, np.cumsum(room[:-1])], 0)
                beta[members] = np.where(left >= room, end, beta[members] + (left if missing > 0 else -left))
        return beta

    def answer(self, beta: Array, gradient: Array, **parts: Any) -> Answer:
        """The reduction undone."""
        alpha = np.repeat(0 * abs(beta[:1]), self.problem.multipliers)
        alpha[self.slot] = abs(beta)
        rises, falls = beta < self.high, beta > self.low
        members = (self.group == group for group in range(len(self.totals)))
        match [multiplier(gradient[these], rises[these], falls[these]) for these in members]:
            case [b]:
                return Answer(alpha, b, base=self.base, **parts)
            case [plus, minus]:
                return Answer(alpha, (plus + minus) / 2, level=(minus - plus) / 2, base=self.base, **parts)
        return Answer(alpha, self.constant**2 * beta.sum(), **parts)


def multiplier(gradient: Array, rises: Array, falls: Array) -> Any:
    """A group's lambda: the free variables' mean, or with none free the middle of the optimal interval."""
    if (free := rises & falls).any():
        some = gradient[free]
        return -(some[0] + (some - some[0]).sum() / len(some))  # a plain sum would add rounding errors
    ends = [*np.sort(gradient[rises])[:1], *np.sort(gradient[falls])[-1:]]
    return -sum(ends) / len(ends)


def reduce(problem: Problem, arithmetic: Arithmetic, C: Any = None) -> StandardForm:
    """The standard form of a problem, with its own C unless one is given."""
    slot = np.flatnonzero(problem.sample_weight)
    y = arithmetic.given(problem, "y").ravel()[slot]
    cap = arithmetic.given(problem, "sample_weight").ravel()[slot]
    cap = cap * (arithmetic.given(problem, "C") if C is None else arithmetic.number(C))
    share, zero = arithmetic.given(problem, "nu") * cap.sum(), arithmetic.number(0)

    base = 0.0
    if problem.regression:  # beta = (alpha, -alpha*)
        if arithmetic.eps:
            base = float(np.median(y))
            y = y - base
        sign = np.repeat([1, -1], len(slot))
        slot, y, cap = np.r_[slot, slot + problem.n], np.r_[y, y], np.r_[cap, cap]
    else:
        sign = problem.y[slot].astype(int)

    match problem.model:
        case "svc":
            p, totals = -y, [zero] if problem.intercept == "free" else []
        case "svr":
            p, totals = sign * arithmetic.given(problem, "epsilon") - y, [zero]
        case "one_class":
            p, totals = 0 * y, [share]
        case "nu_svc":
            p, totals = 0 * y, [share / 2, -share / 2]
        case _:
            p, totals = -y, [share / 2, -share / 2]

    ridge = 0 * cap
    if problem.loss == "squared_hinge":
        # alpha_i = 2 C_i xi_i has no bound, but C_i xi_i^2 <= P(0) = sum C_j keeps it below this cap.
        ridge, cap = 1 / (2 * cap), 0 * cap + 4 * cap.sum()
    constant = arithmetic.given(problem, "intercept_scaling") if problem.intercept == "penalised" else zero
    group = (sign < 0) * int(len(totals) == 2)
    order = np.argsort(group, kind="stable")
    slot, sign, cap, p, ridge, group = (array[order] for array in (slot, sign, cap, p, ridge, group))
    return StandardForm(problem, slot, sign, cap, p, ridge, group, totals, constant, base)

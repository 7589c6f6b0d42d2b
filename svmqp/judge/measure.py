"""The primal and dual objectives of an answer, and the gap between them, each with its error.

P and D agree in their leading digits, so the gap is not found by subtracting them. With
v = sum sign_j alpha_j phi(x_j), alpha feasible, and e_j the excess of margin constraint j,

    P - D = |w - v|^2/2 + sum_j alpha_j max(0, e_j) + (cost_j - alpha_j) max(0, -e_j),

a sum of terms that are never negative. The same code runs in floating point and in rationals.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..answer import Answer
from ..arithmetic import Arithmetic, Floats
from ..kernels.rows import Array
from ..problem import Problem
from . import intercept
from .statement import Statement, infeasibility, repair, state

FEW = 16  # "a few" rounding errors


@dataclass(frozen=True)
class Value:
    """A number, and how far from it the true one may be."""

    value: Any
    error: Any = 0

    def __add__(self, other: "Value") -> "Value":
        return Value(self.value + other.value, self.error + other.error)

    def __mul__(self, factor: Any) -> "Value":
        return Value(self.value * factor, self.error * abs(factor))

    @property
    def upper(self) -> Any:
        return self.value + self.error

    @property
    def lower(self) -> Any:
        return self.value - self.error


@dataclass(frozen=True, eq=False)
class Weights:
    """The answer's w and the dual's v, known by the products of w and d = w - v."""

    g: Array  # <w, phi(x_i)>
    noise: Array  # the error of g
    ww: Value
    wd: Value
    dd: Value
    vv: Value
    w: Array | None = None
    vanishes: bool = False  # v is zero, as far as this arithmetic can tell


def dot(a: Value, b: Value, eps: Any) -> Value:
    size = abs(b.value)
    errors = abs(a.value) * (b.error + eps * size) + a.error * (size + b.error)
    return Value(a.value @ b.value, errors.sum())


def explicit_weights(problem: Problem, answer: Answer, feasible: Array, arithmetic: Arithmetic) -> Weights:
    """For the linear kernel. The answer's own w is kept, since summing it from alpha can lose every digit."""
    X, eps = arithmetic.points(problem, answer.origin), arithmetic.eps
    v, v_error = arithmetic.dot(X.T, problem.coefficients(feasible))
    if answer.w is None:
        w, w_error = arithmetic.dot(X.T, problem.coefficients(arithmetic.number(answer.alpha)))
    else:
        w, w_error = arithmetic.number(answer.w), 0 * v_error
    g, noise = arithmetic.dot(X, w)
    if w_error.any():
        noise = noise + abs(X) @ w_error
    vanishes = (abs(v) <= v_error / np.sqrt(eps)).all() if eps else not v.any()
    return Weights(g, noise, *products(Value(w, w_error), Value(v, v_error), eps), w=w, vanishes=vanishes)


def products(w: Value, v: Value, eps: Any) -> tuple[Value, Value, Value, Value]:
    """<w, w>, <w, d>, <d, d> and <v, v>."""
    d = w + v * -1
    return dot(w, w, eps), dot(w, d, eps), dot(d, d, eps), dot(v, v, eps)


def implicit_weights(problem: Problem, answer: Answer, feasible: Array, arithmetic: Arithmetic) -> Weights:
    """For other kernels, where w = sum beta_i phi(x_i)."""
    beta = arithmetic.number(problem.coefficients(answer.alpha) if answer.beta is None else answer.beta)
    delta, eps = beta - problem.coefficients(feasible), arithmetic.eps
    if delta.any():
        values, errors = arithmetic.kernel_sum(problem, np.c_[beta, delta])
        g, h = Value(values[:, 0], errors[:, 0]), Value(values[:, 1], errors[:, 1])
    else:
        g, h = Value(*arithmetic.kernel_sum(problem, beta)), Value(delta)
    ww, wd, dd = dot(Value(beta), g, eps), dot(Value(delta), g, eps), dot(Value(delta), h, eps)
    vv = ww + wd * -2 + dd
    dd = replace(dd, value=abs(dd.value))
    return Weights(g.value, g.error, ww, wd, dd, vv, vanishes=abs(vv.value) <= vv.error)


def with_intercept(weights: Weights, w0: Any, v0: Value, eps: Any) -> Weights:
    """A penalised intercept is one more coordinate of w, on a constant feature."""
    ww, wd, dd, vv = products(Value(np.array([w0])), Value(np.array([v0.value]), v0.error), eps)
    return replace(weights, ww=weights.ww + ww, wd=weights.wd + wd, dd=weights.dd + dd, vv=weights.vv + vv)


@dataclass(frozen=True, eq=False)
class Measurement:
    """An answer's standing. The objectives are those of (w, b) times `stretch` and of the repaired alpha."""

    problem: Problem
    statement: Statement
    alpha: Array  # as given
    feasible: Array
    weights: Weights
    b: Any
    level: Any
    excess: Array
    noise: Array
    eps: Any
    stretch: Any = 1

    def stretched(self) -> tuple[Array, Array]:
        return self.excess + (self.stretch - 1) * (self.excess + 1), self.noise * self.stretch

    def losses(self, excess: Array) -> Array:
        """cost_j xi_j, or cost_j xi_j^2."""
        xi = np.maximum(-excess, 0)
        if self.problem.hard:
            return 0 * self.statement.cost
        return self.statement.cost * (xi if self.problem.loss == "hinge" else xi * xi)

    def conjugate(self, alpha: Array) -> Array:
        """alpha_j^2 / (4 cost_j), which the squared hinge takes from the dual."""
        return alpha * alpha / (4 * np.where(self.statement.boxed, 1, self.statement.cost))

    def complementarity(self, excess: Array) -> Array:
        """Each constraint's share of the gap."""
        alpha, cost, xi = self.feasible, self.statement.cost, np.maximum(-excess, 0)
        if self.problem.hard:
            return alpha * abs(excess)
        short = (cost - alpha) * xi if self.problem.loss == "hinge" else self.conjugate(alpha - 2 * cost * xi)
        return alpha * np.maximum(excess, 0) + short

    def violations(self) -> Array:
        """alpha_j > 0 requires an excess of at most 0, and alpha_j < cost_j one of at least 0."""
        statement, excess = self.statement, self.excess
        if self.problem.loss != "hinge":
            excess = excess + self.alpha / (2 * np.where(statement.boxed, 1, statement.cost))
        can_rise = ~statement.boxed | (self.alpha < statement.cost)
        return np.maximum(np.where(self.alpha > 0, excess, 0), np.where(can_rise, -excess, 0))

    def spread(self, terms: Any) -> tuple[Array, Array]:
        """Terms that are convex in the excess, and how far its error can move each."""
        excess, noise = self.stretched()
        value = terms(excess)
        return value, np.maximum(abs(terms(excess - noise) - value), abs(terms(excess + noise) - value))

    def primal(self) -> Value:
        losses, errors = self.spread(self.losses)
        linear = [self.statement.price * self.b, -(self.statement.reward or 0) * self.level, losses.sum()]
        rest = Value(sum(linear), errors.sum() + self.eps * sum(map(abs, linear)))
        return (self.weights.ww * self.stretch**2 + rest * 2) * self.half

    def dual(self) -> Value:
        gain = dot(Value(self.feasible), Value(self.statement.target), self.eps)
        if self.problem.loss != "hinge":
            gain += Value(-self.conjugate(self.feasible).sum())
        return gain + self.weights.vv * -self.half

    def gap(self) -> Value:
        shares, errors = self.spread(self.complementarity)
        extra, weights = self.stretch - 1, self.weights
        apart = weights.dd + weights.wd * (2 * extra) + weights.ww * extra**2
        return apart * self.half + Value(shares.sum(), errors.sum())

    @property
    def half(self) -> Any:
        return (0 * self.b + 1) / 2  # in this arithmetic


def measure(problem: Problem, answer: Answer, arithmetic: Arithmetic) -> Measurement:
    statement, number, eps = state(problem, arithmetic, answer.base), arithmetic.number, arithmetic.eps
    alpha = feasible = number(answer.alpha)
    outside, imbalance = infeasibility(problem, statement, alpha)
    if outside.any() or imbalance > eps * alpha.sum():  # a smaller imbalance is within every error below
        feasible = repair(problem, statement, alpha)
    find_weights = explicit_weights if problem.linear else implicit_weights
    weights = find_weights(problem, answer, feasible, arithmetic)

    b = number(0 if answer.b is None else answer.b)
    if problem.intercept == "absent":
        b = number(0)
    elif problem.intercept == "penalised":
        feature = arithmetic.given(problem, "intercept_scaling")
        b = feature**2 * (statement.sign @ alpha) if answer.b is None else b
        v0 = dot(Value(feasible), Value(statement.sign), eps) * feature
        weights = with_intercept(weights, b / feature, v0, eps)
    elif answer.b is None:
        b = intercept.best_intercept(problem, statement, weights.g, alpha, eps)

    g = weights.g[statement.row]
    reach = statement.sign * (g + b) - statement.target
    level = number(0 if answer.level is None else answer.level)
    if answer.level is None and statement.reward is not None:
        level = intercept.middle(intercept.quantile(reach, statement.cost, statement.reward, eps))
    noise = weights.noise[statement.row] + eps * (abs(g) + abs(b) + abs(statement.target) + abs(level))
    measured = Measurement(problem, statement, alpha, feasible, weights, b, level, reach - level, noise, eps)
    return stretch(measured, number(FEW * Floats.eps)) if problem.model == "svc" else measured


def stretch(measured: Measurement, few: Any) -> Measurement:
    """Scale (w, b) up to the margin: as far as it takes if C = inf, else only past rounding errors.

    Otherwise a large C would turn a margin of 1 - 1e-16 into a large objective.
    """
    least = (measured.excess - measured.noise)[measured.statement.cost > 0] + 1
    if not measured.problem.hard:
        allowed = FEW * measured.noise.max() + few * (1 + abs(measured.b) + abs(measured.weights.g).max())
        least = least[least >= 1 - allowed]
    if not len(least) or not 0 < least.min() < 1:
        return measured
    scaled = replace(measured, stretch=1 / least.min() + 2 * measured.eps)
    return scaled if measured.problem.hard or scaled.gap().upper < measured.gap().upper else measured

"""An answer together with the judge's report on it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .answer import Answer
from .arithmetic import Arithmetic, Floats, Rationals
from .errors import InputError, NotSeparableError
from .kernels.rows import Array, Matrix
from .kernels.tiles import expansion
from .problem import Problem
from .rational import rationals
from .report import Report

INTERIOR_RESOLUTION = 1e-6  # how near to a margin an interior-point answer leaves a point that is on it
DECISION_ERROR = 1e-11  # the relative error in f(x) above which a rational answer is evaluated in rationals


@dataclass(frozen=True, eq=False)
class Points:
    """Where each row lies. `kind` is "outside", "on_margin", "inside", "on_boundary" or "misclassified"."""

    kind: Array
    functional_margin: Array  # y_i f(x_i)
    geometric_margin: Array  # y_i f(x_i) / |w|
    slack_distance: Array  # xi_i / |w|, the way back to the row's own margin


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """The function f(x) = <w, phi(x)> + b that solves a problem, with its multipliers.

    `answer` is the internal form, centred or in rationals, which `gap` and `decision_function` use.
    The public arrays are its rounding to float64.
    """

    problem: Problem
    answer: Answer
    report: Report
    method: str
    describe: Callable[["Solution", Problem], Any]  # finds a problem's optimal set, when it is asked for
    stationary: bool = False  # the kernel is indefinite: KKT holds, but this may not be the optimum

    @property
    def status(self) -> str:
        """One of "optimal", "trivial" (the optimum is zero), "stationary" and "unverified"."""
        if self.report.verdict != "pass":
            return "unverified"
        return "stationary" if self.stationary else "trivial" if self.report.trivial else "optimal"

    @cached_property
    def alpha(self) -> Array:
        """The multipliers, 0 <= alpha_i <= C_i. For regression: all alpha_i, then all alpha*_i."""
        alpha = self.answer.alpha.astype(float)
        return frozen(np.where(self.bounded, self.bounds, alpha) if self.answer.bits else alpha)

    @cached_property
    def beta(self) -> Array:
        """The coefficients in w = sum beta_i phi(x_i): y_i alpha_i, or alpha_i - alpha*_i for regression."""
        return frozen(self.problem.coefficients(self.alpha))

    @property
    def w(self) -> Array | None:
        """The weights, for the linear kernel; None for any other."""
        return self.report.w

    @cached_property
    def b(self) -> float:
        """The intercept: the middle of `b_interval`, for the default method."""
        if self.answer.origin is None or self.w is None or not np.isfinite(self.w.sum() + self.report.b):
            return self.report.b + self.answer.base
        moved = np.flatnonzero(self.answer.origin)
        b, w = (self.answer.b, self.answer.w) if self.answer.bits else (self.report.b, self.w)
        shift = rationals(np.asarray(w)[moved]) @ rationals(self.answer.origin[moved])
        return float(rationals(b) + rationals(self.answer.base) - shift)

    @property
    def rho(self) -> float | None:
        """For nu_svc, the margin: y_i f(x_i) >= rho - xi_i."""
        return self.report.level if self.problem.model == "nu_svc" else None

    @property
    def epsilon(self) -> float | None:
        """For regression, the half-width of the tube."""
        return {"svr": self.problem.epsilon, "nu_svr": -self.report.level}.get(self.problem.model)

    @cached_property
    def xi(self) -> Array:
        """The slacks, max(0, 1 - y_i f(x_i)) for "svc". One that is only rounding error reads 0."""
        return frozen(np.where(self.report.excess < -self.report.noise, -self.report.excess, 0.0))

    @property
    def objective(self) -> float:
        """The primal objective P: |w|^2/2 + sum C_i xi_i for "svc"."""
        return self.report.objective

    @property
    def gap(self) -> float:
        """The duality gap (P - D) / max(|P|, |D|), its rounding error included."""
        return self.report.gap

    @property
    def norm_w(self) -> float:
        """|w|, in the kernel's feature space."""
        return self.report.norm_w

    @cached_property
    def margins(self) -> Array:
        """The functional margins y_i f(x_i)."""
        return frozen(self.problem.y * self.report.decision_values)

    @property
    def bounds(self) -> Array:
        """The upper bound on each multiplier."""
        bounds = np.resize(self.problem.bounds, len(self.answer.alpha))
        return bounds if self.problem.loss == "hinge" else np.where(bounds > 0, np.inf, 0.0)

    @cached_property
    def active(self) -> Array:
        """Which multipliers are positive.

        No threshold can tell, since multipliers span thirty orders of magnitude. But at the optimum
        either alpha_i or the excess of its margin is zero, so an interior-point answer is read by which
        of the two is nearer to it.
        """
        alpha = self.answer.alpha
        if not self.answer.interior:
            return frozen(alpha > 0)
        return frozen((alpha > alpha.max() * np.maximum(self.report.excess, 0)) & (self.bounds > 0))

    @cached_property
    def bounded(self) -> Array:
        """Which positive multipliers are at their upper bound."""
        room = 1 - self.answer.alpha.astype(float) / np.where(self.active, self.bounds, np.inf)
        near = np.maximum(-self.report.excess, 0) if self.answer.interior else 2 * Floats.eps
        return frozen(self.active & np.isfinite(self.bounds) & (room <= near))

    @property
    def free(self) -> Array:
        """Which multipliers are strictly between their bounds."""
        return self.active & ~self.bounded

    @property
    def support(self) -> Array:
        """The indices of the support vectors: the rows with alpha_i > 0."""
        return np.unique(np.flatnonzero(self.active) % self.problem.n)

    @cached_property
    def points(self) -> Points:
        """Each row's kind and margins, for a problem with two classes."""
        if self.problem.classes is None:
            raise InputError(
                f"points have kinds only where there are two classes, not for {self.problem.model}"
            )
        excess, report = self.report.excess, self.report
        blur = INTERIOR_RESOLUTION if self.answer.interior else 4 * (report.noise + report.violations.max())
        on_margin = (abs(excess) <= blur) | (self.free & (self.problem.loss == "hinge"))
        cases = [on_margin, excess > 0, abs(self.margins) <= blur, self.margins > 0]
        kind = np.select(cases, ["on_margin", "outside", "on_boundary", "inside"], "misclassified")
        with np.errstate(divide="ignore", invalid="ignore"):  # with w = 0 there is no distance
            return Points(kind, self.margins, self.margins / self.norm_w, self.xi / self.norm_w)

    @cached_property
    def optimal_set(self) -> Any:
        """What all the optima of the problem have in common, and where they differ."""
        return self.describe(self, self.problem)

    @property
    def b_interval(self) -> tuple[float, float]:
        """The least and the greatest optimal b."""
        return self.optimal_set.b_interval

    @property
    def alpha_unique(self) -> bool:
        """Whether the dual has only one optimum."""
        return self.optimal_set.alpha_unique

    def alpha_range(self) -> Array:
        """The least and the greatest value of each alpha_i over all optima, as an array of shape (n, 2)."""
        return self.optimal_set.alpha_range()

    @cached_property
    def hard_margin_C(self) -> float:
        """The least C at which the soft margin equals the hard one; inf if the data are not separable.

        It is the least max_i alpha_i / sample_weight_i among the hard margin's optima.
        """
        try:
            hard = self.problem if self.problem.hard else self.problem.replace(C=np.inf)
            return self.describe(self, hard).least_C()
        except NotSeparableError:
            return np.inf

    def decision_function(self, X: Any) -> Array:
        """f(x) = <w, phi(x)> + b at each row of X."""
        X = self.problem.read(X)
        if not self.answer.bits and not self.problem.linear:  # no use for an error estimate
            beta = self.beta if self.answer.beta is None else self.answer.beta
            used = np.flatnonzero(beta)
            return expansion(self.problem.kernel, X, self.problem.X, used, beta[used]) + self.b
        values, errors = self.evaluate(X, Floats())
        if self.answer.bits:
            unsure = np.flatnonzero(~(errors <= DECISION_ERROR * np.maximum(abs(values), 1)))
            if len(unsure):
                values[unsure] = self.evaluate(X[unsure], Rationals(self.answer.bits))[0]
        return values

    def evaluate(self, X: Matrix, arithmetic: Arithmetic) -> tuple[Array, Array]:
        problem, answer, number = self.problem, self.answer, arithmetic.number
        if problem.linear:
            w = number(self.w if answer.w is None else answer.w)
            values, errors = arithmetic.dot(arithmetic.points(problem, answer.origin, X), w)
        else:
            beta = number(problem.coefficients(answer.alpha) if answer.beta is None else answer.beta)
            values, errors = arithmetic.kernel_sum(problem, beta, X)
        return values + number(self.report.b if answer.b is None else answer.b) + number(answer.base), errors

    def predict(self, X: Any) -> Array:
        """The user's label on the side of sign f(x); f(x) itself for regression; +-1 for one class."""
        values = self.decision_function(X)
        if self.problem.regression:
            return values
        return (np.array([-1, 1]) if self.problem.classes is None else self.problem.classes)[(values > 0) * 1]

    def __repr__(self) -> str:
        counts = f"{self.free.sum()} free and {self.bounded.sum()} bounded support vectors"
        values = f"objective {self.objective:.12g}, gap {self.gap:.1e}, b = {self.b:.9g}"
        return f"Solution({self.status} by {self.method}: {values}, {counts})"


def frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array

"""From a measurement to a report, in finer and finer arithmetic until rounding cannot change the verdict."""

from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

import numpy as np

from ..answer import Answer
from ..arithmetic import Arithmetic, Extended, Floats, Rationals, rational_seconds
from ..errors import InputError
from ..kernels.matrix import KernelMatrix
from ..kernels.rows import Array, shifted
from ..problem import Problem
from ..report import Check, Report
from ..solution import Solution
from .measure import Measurement, measure
from .statement import infeasibility

PATIENCE = 10.0  # about how many seconds of rational arithmetic a verdict is worth


def assess(problem: Problem, answer: Answer, tol: float) -> Report:
    """Judge an answer: it passes if it is feasible and its relative gap is at most `tol`."""
    check_shapes(problem, answer)
    if answer.bits:
        return report(problem, answer, tol, Rationals(answer.bits))
    result = report(problem, answer, tol, Floats())
    if unsure(result, tol) and Extended.eps < Floats.eps:
        # Rounding reaches the gap only through rows near their margin, and the objective through the support.
        rows = abs(result.excess) <= 2 * result.noise + result.violations.max()
        if result.objective_error > tol * result.scale or problem.loss != "hinge":
            rows |= answer.alpha != 0
        result = report(problem, answer, tol, Extended(np.union1d(np.flatnonzero(rows) % problem.n, [0])))
    affordable = rational_seconds(problem, (answer.alpha != 0).sum()) <= PATIENCE
    if unsure(result, tol) and affordable and all(np.isfinite(part).all() for part in parts(answer)):
        result = report(problem, answer, tol, Rationals(256))
    return result


def unsure(result: Report, tol: float) -> bool:
    """Whether rounding may have changed the verdict, or the objective of an answer that passes."""
    if result.verdict == "pass":
        return result.objective_error > tol * result.scale
    return result.verdict == "inconclusive"


def parts(answer: Answer) -> Iterator[Array]:
    return (np.asarray(part, float) for f in fields(answer) if (part := getattr(answer, f.name)) is not None)


def check_shapes(problem: Problem, answer: Answer) -> None:
    if answer.alpha.shape != (problem.multipliers,):
        raise InputError(
            f"alpha must have {problem.multipliers} entries, but its shape is {answer.alpha.shape}"
        )
    if answer.w is not None and not problem.linear:
        raise InputError(f"w can be given for the linear kernel only, not for {problem.kernel}")
    if answer.w is not None and answer.w.shape != problem.X.shape[1:]:
        raise InputError(f"w must have {problem.X.shape[1]} entries, but its shape is {answer.w.shape}")


@np.errstate(all="ignore")  # an answer may hold NaN or overflow; it then fails
def report(problem: Problem, answer: Answer, tol: float, arithmetic: Arithmetic) -> Report:
    m = measure(problem, answer, arithmetic)
    primal, dual, gap = m.primal(), m.dual(), m.gap()
    mass = abs(m.alpha.astype(float)) @ lengths(problem, answer)[m.statement.row]
    fallback = trivial_scale(m, mass)
    scale = np.float64(fallback or max(abs(float(primal.value)), abs(float(dual.value))))
    surely = fallback or max(0, *(float(abs(side.value) - side.error) for side in (primal, dual)))
    relative = ratio(float(gap.value), scale)
    checks = [
        primal_feasibility(m, answer, tol),
        dual_feasibility(m, tol, trivial=bool(fallback)),
        stationarity(m, answer, tol, max(mass, fallback**0.5)),
        complementary_slackness(m, answer, tol, scale),
        Check("gap", relative, tol, error=ratio(float(gap.upper), surely) - relative if gap.error else 0.0),
    ]
    objective = float(primal.value)
    if problem.hard and not (m.excess[~m.statement.boxed] > -1).all():  # no rescaling makes this feasible
        objective, checks[-1] = np.inf, Check("gap", np.inf, tol)
    w = None if m.weights.w is None else m.weights.w.astype(float)
    if w is not None:
        w.flags.writeable = False
    return Report(
        checks={check.name: replace(check, derived=check.derived and check.value == 0) for check in checks},
        objective=objective,
        objective_error=float(primal.error) / (1 + (m.alpha != 0).sum()) ** 0.5,  # errors of both signs
        dual_objective=float(dual.value),
        scale=float(scale),
        trivial=bool(fallback),
        norm_w=max(0.0, float(m.weights.ww.value)) ** 0.5,
        w=w,
        b=float(m.b),
        level=float(m.level),
        decision_values=(m.weights.g + m.b).astype(float) + answer.base,
        excess=m.excess.astype(float),
        noise=m.noise.astype(float),
        violations=m.violations().astype(float),
        arithmetic=arithmetic.name,
        repairs=tuple(repairs(m)),
    )


def ratio(value: Any, scale: Any) -> float:
    """value / scale, where nothing on a scale of nothing is 0."""
    return 0.0 if value == 0 else float(np.float64(value) / np.float64(scale))


def lengths(problem: Problem, answer: Answer) -> Array:
    """|phi(x_i)|."""
    if problem.kernel.radial:
        return np.ones(problem.n)
    if problem.linear:
        X = shifted(problem.X, answer.origin)
        return np.sqrt((X * X) @ np.ones(X.shape[1]))
    K, rows = KernelMatrix(problem.kernel, problem.X, problem.X), np.arange(problem.n)
    squares = abs(K.diagonal(rows))
    if not problem.kernel.valid:
        # A kernel such as -|x - z|^2 has no lengths, only distances. It shows by breaking Cauchy-Schwarz.
        across = abs(K.block(rows, rows[:1])[:, 0])
        squares = np.where(across > 2 * np.sqrt(squares * squares[0]), across, squares)
    return np.sqrt(squares)


def trivial_scale(m: Measurement, mass: float) -> float:
    """What the gap is relative to where the optimum is zero, and 0 where it is not."""
    problem = m.problem
    if problem.regression:
        span = np.ptp(problem.y[problem.sample_weight > 0])
        tube = 2 * problem.epsilon if problem.model == "svr" else 0
        return float(problem.bounds.sum() * (tube or 1)) if span <= tube else 0.0
    if problem.model != "svc" and m.weights.vanishes:
        return float(mass**2 / 2) or 1.0
    return 0.0


def worst(m: Measurement, name: str, values: Array, errors: Any, scale: Any, threshold: float) -> Check:
    values = values.astype(float)
    j = int(values.argmax())
    error = np.max(values + np.asarray(errors, float)) - values[j]
    return Check(name, ratio(values[j], scale), threshold, int(m.statement.row[j]), ratio(error, scale))


def primal_feasibility(m: Measurement, answer: Answer, tol: float) -> Check:
    """The margin constraints and xi >= 0, relative to the size of a margin."""
    name, counted = "primal_feasibility", m.statement.cost > 0
    if m.problem.intercept == "absent" and answer.b:
        return Check(name, abs(float(answer.b)), tol)
    if answer.xi is None and not m.problem.hard:
        return Check(name, 0.0, tol, derived=True)
    xi = np.zeros(len(counted)) if m.problem.hard or answer.xi is None else answer.xi
    short = np.where(counted, np.maximum(-xi, -m.excess.astype(float) - xi), 0)
    noise = np.where(counted & (short > -m.noise.astype(float)), m.noise, 0)
    unit = 1.0 if m.problem.model == "svc" else float(max(abs(m.excess).max(), abs(m.level), abs(m.b)))
    if m.problem.model in ("nu_svc", "one_class") and m.weights.vanishes:
        unit = float(m.alpha.sum())
    return worst(m, name, np.maximum(short, 0), noise, unit, tol)


def dual_feasibility(m: Measurement, tol: float, *, trivial: bool) -> Check:
    """The box relative to the largest multiplier, and the equalities relative to their sum."""
    outside, imbalance = infeasibility(m.problem, m.statement, m.alpha)
    sizes = (m.statement.cost if trivial else abs(m.alpha)).astype(float)
    box = worst(m, "dual_feasibility", outside, 0, sizes.max(), tol)
    balance = ratio(float(imbalance), sizes.sum())
    return replace(box, value=balance, row=None) if balance > box.value else box


def stationarity(m: Measurement, answer: Answer, tol: float, mass: float) -> Check:
    """|w - sum alpha_i y_i phi(x_i)| relative to sum alpha_i |phi(x_i)|, and alpha_i + mu_i = C_i.

    The gap holds the square of this residual, so its threshold is the square root of the gap's.
    """
    name, threshold, apart = "stationarity", float(np.sqrt(tol)), m.weights.dd
    if m.problem.intercept == "penalised":
        mass += m.problem.intercept_scaling * float(abs(m.alpha).sum())
    elif answer.w is None and answer.beta is None:
        return Check(name, 0.0, threshold, derived=True)
    value, upper = (ratio(np.sqrt(float(square)), mass) for square in (apart.value, apart.upper))
    check = Check(name, value, threshold, error=upper - value)
    if answer.mu is None or m.problem.loss != "hinge":
        return check
    cost = m.statement.cost.astype(float)
    residual = np.where(cost > 0, abs(cost - m.alpha.astype(float) - answer.mu), 0)
    slacks = worst(m, name, residual, 0, cost.max(), threshold)
    return check if slacks.value <= check.value else slacks


def complementary_slackness(m: Measurement, answer: Answer, tol: float, scale: float) -> Check:
    """The largest of alpha_i (y_i f(x_i) - 1 + xi_i) and mu_i xi_i, relative to the objective."""
    shares, errors = m.spread(m.complementarity)
    if answer.xi is not None and answer.mu is not None:
        own = np.maximum(abs(answer.alpha * (m.excess.astype(float) + answer.xi)), abs(answer.mu * answer.xi))
        shares = np.maximum(shares.astype(float), own)
    return worst(m, "complementary_slackness", shares, errors, scale, tol)


def repairs(m: Measurement) -> Iterator[str]:
    if moved := float(abs(m.alpha - m.feasible).max()):
        yield f"alpha moved by up to {moved:.1e} to make it feasible"
    if m.stretch != 1:
        yield f"w and b scaled by 1 + {float(m.stretch - 1):.1e} to reach the margin"


def distance(first: Solution, second: Solution) -> float:
    """|w1 - w2| in the kernel's feature space, for two solutions on the same rows."""
    if first.w is not None and second.w is not None:
        return float(np.linalg.norm(first.w - second.w))
    one, other = (s.beta if s.answer.beta is None else s.answer.beta for s in (first, second))
    problem, apart = first.problem, one - other
    arithmetics: list[Arithmetic] = [Floats(), Extended(np.arange(problem.n))]
    arithmetics += [Rationals()] * (rational_seconds(problem, problem.n) <= PATIENCE)
    for arithmetic in arithmetics:  # the two may differ by a long vector that K all but annuls
        values, errors = arithmetic.kernel_sum(problem, arithmetic.number(apart))
        square = abs(float(arithmetic.number(apart) @ values))
        error = float(abs(apart) @ errors.astype(float))
        if not error > max(square / 10, (1e-7 * first.norm_w) ** 2):
            break
    return float(np.sqrt(square))

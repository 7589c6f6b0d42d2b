"""Charts that serve any number of features."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from ..errors import InputError, TooLargeError
from ..inputs import check_choice
from ..kernels.matrix import KernelMatrix
from ..kernels.rows import Array
from ..problem import Problem
from ..solution import Solution
from ..solvers.textbook import Step
from . import marks
from .geometry import level
from .look import BLUE, COLOUR, DASHED, GREEN, GREY, INK, ORANGE, PALE, PURPLE, Options, pen, say

MOST_GRAM_ROWS = 3_000
ROUND = [1, 2, 5, 10]  # the steps between ticks
EPS = np.finfo(float).eps


def margins(ax: Axes, solution: Solution) -> Axes:
    """Each alpha_i against its margin y_i f(x_i), on the staircase to which KKT confines them.

    For regression it is alpha_i - alpha*_i against the residual y_i - f(x_i).
    """
    problem = solution.problem
    if solution.epsilon is not None:
        x, y, edge = problem.y - solution.report.decision_values, solution.beta, solution.epsilon
        ax.set(xlabel=say("residual ", "残差 ") + "$y_i - f(x_i)$", ylabel=r"$\alpha_i - \alpha_i^*$")
    else:
        x, y, edge = solution.margins, solution.alpha, level(solution)
        ax.set(xlabel=say("margin ", "函数间隔 ") + "$m_i = y_i f(x_i)$", ylabel=r"$\alpha_i$")
    room = 0.08 * np.ptp(x) + 0.3 * (edge or abs(x).max() or 1)
    left, right = min(x.min(), -edge if problem.regression else edge) - room, max(x.max(), edge) + room
    for bound in sorted({problem.bounds[problem.bounds > 0].min(), problem.bounds.max()}):
        if problem.regression:
            corners = [(left, -bound), (-edge, -bound), (-edge, 0), (edge, 0), (edge, bound), (right, bound)]
        elif problem.loss == "squared_hinge":  # alpha_i = 2 C_i xi_i
            corners = [(left, 2 * bound * (1 - left)), (1, 0), (right, 0)]
        elif bound > 20 * y.max() > 0:  # the upper tread is out of sight
            corners = [(edge, 1.15 * y.max()), (edge, 0), (right, 0)]
        else:
            corners = [(left, bound), (edge, bound), (edge, 0), (right, 0)]
        marks.stroke(ax, corners, 3.5, color=PALE, zorder=1, solid_joinstyle="miter", gid="staircase")
    marks.rows(ax, np.c_[x, y], solution)
    ax.set_xlim(left, right)
    ax.margins(y=0.1)
    return ax


def gram(problem: Problem) -> Array:
    """The whole matrix K(x_i, x_j)."""
    if problem.n > MOST_GRAM_ROWS:
        raise TooLargeError(f"a Gram matrix is drawn for up to {MOST_GRAM_ROWS:,} rows, not {problem.n:,}")
    rows = np.arange(problem.n)
    return KernelMatrix(problem.kernel, problem.X, problem.X).block(rows, rows)


def gram_spectrum(ax: Axes, problem: Problem) -> Axes:
    """The eigenvalues of the Gram matrix, largest first. One that is negative refutes Mercer's condition."""
    values = np.linalg.eigvalsh(gram(problem))[::-1]
    largest = abs(values).max() or 1.0
    negative = values < -8 * problem.n * EPS * largest  # beyond what rounding explains
    points = np.c_[np.arange(1, problem.n + 1), values]
    ax.set_yscale("symlog", linthresh=10 ** (np.floor(np.log10(largest)) - 4))
    ax.yaxis.set_minor_locator(NullLocator())
    ax.axhline(0, color=GREY, linewidth=pen(0.5))
    marks.spots(ax, points[~negative], "o", 0.6, color=BLUE, label=r"$\lambda_k \geq 0$", gid="nonnegative")
    if negative.any():
        marks.spots(ax, points[negative], "v", 0.8, color=ORANGE, label=r"$\lambda_k < 0$", gid="negative")
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=ROUND))
    ax.set(xlabel="$k$", ylabel=say("eigenvalue ", "特征值 ") + r"$\lambda_k$")
    return ax


def objectives(problem: Problem, steps: Sequence[Step]) -> tuple[Array, Array]:
    """The primal P and the dual W after each step. A hard margin's P is that of (w, b) scaled to fit."""
    alpha, b = np.array([step.alpha for step in steps], float), np.array([[step.b] for step in steps], float)
    beta = alpha * problem.y
    scores = beta @ gram(problem)
    half_square, m = (beta * scores).sum(axis=1) / 2, problem.y * (scores + b)
    if problem.hard:
        least = m[:, problem.bounds > 0].min(axis=1)
        primal = half_square / np.where(least > 0, least, np.nan) ** 2
    else:
        primal = half_square + np.maximum(1 - m, 0) @ problem.bounds
    return primal, alpha.sum(axis=1) - half_square


def convergence(ax: Axes, problem: Problem, steps: Sequence[Step]) -> Axes:
    """The relative duality gap (P - W) / P and the KKT violation after each step of `textbook_smo`."""
    primal, dual = objectives(problem, steps)
    count = np.arange(1, len(steps) + 1)
    look: Options = {"marker": "." if len(steps) < 30 else "None"}
    # A logarithmic axis has no zero, so what is below rounding error is drawn at it.
    gap = np.maximum(1 - dual / primal, EPS)
    violation = np.maximum([float(step.violation) for step in steps], EPS)
    ax.semilogy(count, gap, color=GREEN, label=say("duality gap", "对偶间隙"), gid="gap", **look)
    text = say("KKT violation", "KKT 违反量")
    ax.semilogy(count, violation, color=PURPLE, linestyle=(0, (2, 1)), label=text, gid="violation", **look)
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=ROUND))
    ax.yaxis.set_minor_locator(NullLocator())
    ax.set_xlabel(say("SMO step", "SMO 步数"))
    return ax


# What a sweep can show: its title in each language, and its value.
QUANTITIES: dict[str, tuple[str, str, Callable[[Solution], Any]]] = {
    "support": ("support vectors", "支持向量个数", lambda s: len(s.support)),
    "errors": ("training errors", "训练错误数", lambda s: np.sum(s.margins <= 0)),
    "width": (r"width $2/\|w\|$", r"间隔宽度 $2/\|w\|$", lambda s: 2 / s.norm_w if s.norm_w else np.nan),
    "alpha": (r"$\alpha_i / C$", r"$\alpha_i / C$", lambda s: s.alpha / s.problem.C),
}


def sweep(ax: Axes, solutions: Sequence[Solution], *, over: str = "C", show: str = "support") -> Axes:
    """The path of "support" (their number), "errors", "width" or "alpha" as "C" or "gamma" varies."""
    *titles, measure = QUANTITIES[check_choice("show", show, tuple(QUANTITIES))]
    by_C = check_choice("over", over, ("C", "gamma")) == "C"
    x = np.array(
        [s.problem.C if by_C else getattr(s.problem.kernel, "gamma", None) for s in solutions], float
    )
    if not len(x) or not np.isfinite(x).all():
        raise InputError(f"a sweep over {over} needs solutions that each have a finite {over}")
    if show != "support" and any(s.problem.model != "svc" for s in solutions):
        raise InputError(f'a sweep shows "{show}" only for the model svc')
    order = np.argsort(x)
    counted = show in ("support", "errors")
    lines = ax.semilogx(
        x[order],
        [measure(solutions[k]) for k in order],
        color=INK,
        drawstyle="steps-mid" if counted else None,
    )
    if show == "alpha":
        for line, sign in zip(lines, solutions[0].problem.y, strict=True):
            line.set(color=COLOUR[sign], linewidth=pen(0.55), linestyle="-" if sign > 0 else DASHED)
    else:
        ax.set_ylim(*np.multiply([-0.05, 1.1], ax.dataLim.ymax or 1))
        ax.yaxis.set_major_locator(MaxNLocator(4 if counted else 5, integer=counted, steps=ROUND))
    ax.xaxis.set_minor_locator(NullLocator())
    ax.set(xlabel="$C$" if by_C else r"$\gamma$", ylabel=say(*titles))
    return ax

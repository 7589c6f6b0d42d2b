"""Sequential minimal optimisation."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..kernels import RBF, Sigmoid
from ..kernels.rows import Array
from ..plot import charts, marks
from ..plot.labels import label
from ..plot.look import BLUE, DASHED, GREEN, GREY, ORANGE, PURPLE, SLATE, Options, canvas, number, pen, say
from ..plot.smo import box, on_line, smo_step
from ..problem import Problem
from ..reference import solve
from ..solvers.pair_step import pair_step
from ..solvers.textbook import textbook_smo
from .duality import dual_objective
from .scenes import BACKING, FEASIBLE, VIEW, key_below, labelled, moons, panels

TIGHT: Options = {"handlelength": 0.8, "columnspacing": 0.8, "borderpad": 0, "fontsize": "small"}


def smo_boxes() -> Figure:
    """The pair moves on a diagonal of the box, which leaves α₂ the interval from L to H.

    Unequal labels keep α₂ − α₁ fixed, and equal labels keep α₁ + α₂. Each formula for L and H says at
    which side the line leaves the box. The hollow point is the old pair.
    """
    cases = [
        (-1, (0.3, 0.7), r"$\alpha_2 > \alpha_1$", r"\alpha_2 - \alpha_1", "C"),
        (-1, (0.7, 0.3), r"$\alpha_2 < \alpha_1$", "0", r"C + \alpha_2 - \alpha_1"),
        (1, (0.3, 0.3), r"$\alpha_1 + \alpha_2 < C$", "0", r"\alpha_1 + \alpha_2"),
        (1, (0.7, 0.7), r"$\alpha_1 + \alpha_2 > C$", r"\alpha_1 + \alpha_2 - C", "C"),
    ]
    figure, axes = panels(0.7, 2, 2)
    for ax, (sign, start, case, *formulas) in zip(axes, cases, strict=True):
        ends = pair_step(*start, 1, sign, 1.0, 1.0, 0.0, 0.0, 1.0)[2:4]
        box(ax, (1.0, 1.0), start, sign, ends)
        marks.spots(ax, start, markerfacecolor="white")
        for point, name, formula in zip(on_line(start, sign, ends), "LH", formulas, strict=True):
            marks.spots(ax, point, size=0.8, color=GREEN)
            marks.stroke(ax, [point, (1.1, point[1])], 0.5, color=GREEN, linestyle=DASHED)
            ax.text(1.14, point[1], f"${name} = {formula}$", color=GREEN, va="center", gid=name)
        ax.set(xlim=(-0.25, 2.2), ylim=(-0.25, 1.3))
        ax.text(0, 1.19, (r"$y_1 = y_2$" if sign > 0 else r"$y_1 \neq y_2$") + ",  " + case)
    return figure


def along_diagonal(problem: Problem, alpha2: Any) -> Array:
    """The points (alpha2, W) for two rows of unequal labels, where alpha1 = alpha2."""
    return np.c_[alpha2, dual_objective(problem, np.c_[alpha2, alpha2])]


def smo_parabola() -> Figure:
    """Along the line, the dual is a parabola: take its peak, and clip it to [L, H].

    The curvature is −η, where η = K₁₁ + K₂₂ − 2K₁₂. If η ≤ 0, as under the kernel tanh(xz) on the points
    1/2 and 3, there is no peak, and the better end is taken.
    """
    cases = {
        say("Peak inside", "峰值在区间内"): labelled([[1]], [[-1]], 0.8),
        say("Peak clipped", "峰值被剪辑"): labelled([[1]], [[-1]], 0.3),
        say("No peak", "没有峰值"): labelled([[3]], [[0.5]], 5.0, kernel=Sigmoid(1.0)),
    }
    figure, axes = panels(0.42, 3)
    for ax, (title, problem) in zip(axes, cases.items(), strict=True):
        step = next(textbook_smo(problem))
        on_graph = partial(along_diagonal, problem)
        ax.axvspan(step.low, step.high, color=FEASIBLE, linewidth=0)
        whole = np.linspace(-0.12, 1.0, 61) if step.eta > 0 else np.linspace(-7, 6.5, 61)
        marks.stroke(ax, on_graph(whole), 0.7, color=GREY)
        marks.stroke(ax, on_graph(np.linspace(step.low, step.high, 41)), 1.6, color=GREEN)
        marks.spots(ax, on_graph([0.0]), markerfacecolor="white", label=say("before", "更新前"))
        if step.unclipped > step.high:
            text = say("unclipped", "剪辑前")
            marks.crosses(ax, on_graph([step.unclipped]), label=text)
        marks.spots(ax, on_graph([step.alpha[step.second]]), "D", label=say("after", "更新后"))
        ax.set_xticks([step.low, step.high], ["$L$", "$H$"])
        ax.set(
            yticks=[],
            xlabel=r"$\alpha_2$",
            title=title + say(", ", "，") + rf"$\eta = {number(step.eta, 2)}$",
        )
        ax.margins(0, 0.12)
    axes[0].set_ylabel("$W$")
    key_below(figure, axes[1], 3)
    return figure


def smo_frames() -> list[Figure]:
    """SMO, one step a frame: the pair that it picks, the pair's box, and the boundary that results.

    The frames are numbered from 1, and share their axes so that they can be overlaid on slides. The last
    one is the optimum.
    """
    positive = [(2.4, 3.8), (5.4, 2.2), (4.8, 4), (4.4, 3)]
    problem = labelled(positive, [(0.6, 0), (0.4, 2.8), (4, 0.8), (1.8, 1.4)], 0.25)
    steps, frames = list(textbook_smo(problem)), []
    dual, optimum = charts.objectives(problem, steps)[1], solve(problem).objective
    for index, step in enumerate(steps):
        figure = canvas(0.52)
        figure.set_layout_engine("none")
        left = marks.frame(figure.add_axes((0.01, 0.09, 0.55, 0.82)), *VIEW)
        right = smo_step(figure.add_axes((0.58, 0.15, 0.42, 0.8)), problem, steps, index)
        alpha, pair = np.array(step.alpha), [step.first, step.second]
        marks.band(left, marks.flat(left, problem.X.T @ (alpha * problem.y), step.b))
        marks.classes(left, problem.X, problem.y, hollow=alpha == 0)
        marks.spots(
            left, problem.X[pair], "o", 2.5, color=GREEN, markerfacecolor="none", markeredgewidth=pen(1.2)
        )
        for row in pair:
            label(left, f"$x_{row + 1}$", problem.X[row], GREEN)
        count = say(f"Step {index + 1} of {len(steps)}:  ", f"第 {index + 1} 步（共 {len(steps)} 步）：")
        left.set_title(count + f"$W = {dual[index]:.3f}$", loc="left")
        left.set_xlabel(say("At the optimum, ", "最优值 ") + f"$W = {optimum:.3f}$", loc="left", color=SLATE)
        figure.legend(*right.get_legend_handles_labels(), loc=(0.63, 0.05), ncols=3, **TIGHT)
        frames.append(figure)
    return frames


def convergence() -> Figure:
    """The dual rises at every step, while the primal comes down to meet it unevenly.

    Textbook SMO on two moons with the RBF kernel. The relative duality gap (P − W) / P and the KKT
    violation fall at a roughly constant rate, but not at every step.
    """
    problem = moons(kernel=RBF(1.0), C=1.0)
    steps, optimum = list(textbook_smo(problem, tol=1e-6)), solve(problem).objective
    figure, (left, right) = panels(0.46, 2)
    primal, dual = charts.objectives(problem, steps[:20])
    count = np.arange(1, len(dual) + 1)
    left.axhline(optimum, color=GREY, linewidth=pen(0.5), linestyle=DASHED)
    left.plot(count, primal, color=ORANGE)
    left.plot(count, dual, color=BLUE)
    left.set(
        xlabel=say("SMO step", "SMO 步数"),
        ylim=(0, None),
        xticks=range(0, 21, 5),
        title=say("The first steps", "最初几步"),
    )
    label(left, say("primal $P$", "原问题 $P$"), (4, primal[3]), ORANGE)
    label(left, say("dual $W$", "对偶问题 $W$"), (4, dual[3]), BLUE)
    label(left, say("optimum", "最优值"), (17, optimum), SLATE)
    charts.convergence(right, problem, steps).legend(loc="upper right", borderaxespad=0)
    right.set_title(say("The whole run", "全过程"))
    return figure


def coordinate_ascent() -> Figure:
    """One multiplier cannot move alone, because Σ αᵢyᵢ = 0 ties it to the others.

    Without b there is no such constraint, and the dual can be climbed one coordinate at a time. With b, a
    move along either axis leaves the feasible line, so SMO moves two multipliers at once.
    """
    problem = labelled([(1.6, 0)], [(0.9, 1.0)], 2.0)
    Q, C = charts.gram(problem) * np.outer(problem.y, problem.y), problem.C
    figure, (left, right) = panels(0.56, 2)
    for ax, intercept in ((left, "absent"), (right, "free")):
        marks.frame(ax, (0, 0), (C, C)).set(xlabel=r"$\alpha_1$", ylabel=r"$\alpha_2$")
        surface = marks.grid(ax, lambda pairs: dual_objective(problem, pairs), 81)
        marks.curves(ax, surface, surface[2].max() - np.linspace(1.75, 0.2, 7) ** 2, 0.35, colors="#b0b0b0")
        marks.spots(ax, solve(problem.replace(intercept=intercept)).alpha, "D", zorder=5)
    start = np.array([0.3, 0.3])

    alpha = start
    for _, k in product(range(6), (0, 1)):
        moved = np.clip(alpha + np.eye(2)[k] * (1 - Q[k] @ alpha) / Q[k, k], 0, C)
        marks.arrow(left, alpha, moved, "-|>" if abs(moved - alpha).max() > 0.15 else "-", color=GREEN)
        alpha = moved
    left.set_title(say("Without $b$: one at a time", "没有 $b$：每次动一个"))

    marks.stroke(right, [(0, 0), (C, C)], 0.8, color=GREEN)
    marks.arrow(right, start, solve(problem).alpha, color=GREEN, linewidth=pen(1.6), shrinkB=4)
    for move in 0.6 * np.eye(2):
        marks.arrow(right, start, start + move, color=PURPLE, shrinkB=5)
        marks.crosses(right, start + move)
    label(right, say("infeasible", "不可行"), np.add(start, (0.6, 0)), PURPLE, bbox=BACKING)
    look: Options = {"rotation": 45, "rotation_mode": "anchor", "ha": "center", "va": "top"}
    right.text(0.53 * C, 0.47 * C, r"$\alpha_1 y_1 + \alpha_2 y_2 = 0$", color=GREEN, **look, bbox=BACKING)
    right.set_title(say("With $b$: two at once", "有 $b$：两个一起动"))
    for ax in (left, right):
        marks.spots(ax, start, markerfacecolor="white")
    return figure

"""The dual problem and the KKT conditions."""

import numpy as np
from matplotlib.figure import Figure

from ..kernels.rows import Array
from ..plot import charts, marks, plane
from ..plot.labels import label
from ..plot.look import BLUE, DASHED, GREEN, GREY, INK, PURPLE, SLATE, TINT, Options, number, pen, say
from ..problem import Problem
from ..reference import solve
from ..solvers.textbook import textbook_smo
from .scenes import BACKING, FEASIBLE, labelled, panels, three_in_a_row, with_slack


def dual_objective(problem: Problem, alpha: Array) -> Array:
    """W = sum alpha_i - sum alpha_i alpha_j y_i y_j K_ij / 2, for each row of `alpha`."""
    beta = alpha * problem.y
    return alpha.sum(axis=1) - (beta @ charts.gram(problem) * beta).sum(axis=1) / 2


def worked_example() -> Figure:
    """Three points, and the dual problem that they state.

    Li Hang's example 7.2. With α₃ = α₁ + α₂, the dual W is a function of two multipliers. Its peak has
    α₂ < 0, so the optimum lies on the edge α₂ = 0 of the feasible set, and x₂ is no support vector.
    """
    problem = labelled([(3, 3), (4, 3)], [(1, 1)])
    best = solve(problem)
    figure, (left, right) = panels(0.54, 2)
    plane.plane(marks.frame(left, (0, 0), (5, 5), ticks=True), best)
    for row, point in enumerate(problem.X):
        label(left, f"$x_{row + 1}$", point)
    w1, w2 = map(number, np.asarray(best.w))
    left.set(title=f"$w = ({w1}, {w2})$,  $b = {number(best.b)}$", xlabel="$x^{(1)}$", ylabel="$x^{(2)}$")

    spread = np.array([[1, 0, 1], [0, 1, 1]])  # from (alpha1, alpha2) to all three
    directions = spread * problem.y @ problem.X
    peak = np.linalg.solve(directions @ directions.T, spread.sum(axis=1))
    marks.frame(right, (-0.45, -1.35), (1.85, 0.95), ticks=True)
    right.fill_between([0, 2], 0, 1, color=FEASIBLE, linewidth=0)
    marks.stroke(right, [(0, 1), (0, 0), (2, 0)], 0.8, color=GREEN)
    surface = marks.grid(right, lambda pairs: dual_objective(problem, pairs @ spread))
    marks.curves(right, surface, [-1.0, -0.25, 0.44], 0.35, colors="#a8a8a8")
    marks.curves(right, surface, [best.objective], 0.8)
    marks.spots(right, best.alpha[:2], "D")
    marks.crosses(right, peak)
    right.text(1.75, 0.8, say("feasible", "可行域"), color=GREEN, ha="right", va="top")
    label(right, say("optimum", "最优解"), best.alpha[:2])
    label(right, say("peak of $W$", "$W$ 的峰值"), peak, PURPLE, bbox=BACKING)
    title = rf"$\alpha = ({', '.join(map(number, best.alpha))})$,  $W = {number(best.objective)}$"
    right.set(title=title, xlabel=r"$\alpha_1$", ylabel=r"$\alpha_2$", xticks=[0, 1], yticks=[-1, 0])
    return figure


def lagrangian() -> Figure:
    """Maximising over α turns the constraint into a wall, and the optimum is a saddle point.

    For the points −1 and +1, with b = 0 and α the sum of their multipliers, L = w²/2 − α(w − 1). Its supremum
    over α ≥ 0 is w²/2 where w ≥ 1, and infinite elsewhere. At the saddle, L is least in w and greatest in α.
    """
    best = solve(labelled([[1]], [[-1]]))
    w_best, alpha_best = best.norm_w, best.alpha.sum()

    def L(w: Array, alpha: Array | float) -> Array:
        return w**2 / 2 - alpha * (w - 1)

    figure, (left, right) = panels(0.5, 2)
    w, top = np.linspace(0, 2.2, 111), 3
    left.set(xlim=(0, 2.2), ylim=(-0.5, top), xlabel="$w$", ylabel="$L$", xticks=[0, 1, 2], yticks=range(4))
    left.axvspan(0, 1, color="#f0f0f0", linewidth=0)
    for alpha in alpha_best * np.array([0, 1, 2]):
        left.plot(w, L(w, alpha), color=GREY, linewidth=pen(0.6))
        label(left, rf"$\alpha = {number(alpha)}$", (w[10], L(w, alpha)[10]), SLATE)
    allowed = w[w >= 1]
    left.plot([1, 1, *allowed], [top, best.objective, *L(allowed, 0)], color=BLUE, linewidth=pen(1.7))
    left.text(0.5, 2.7, r"$\sup L = \infty$", color=BLUE, ha="center")
    label(left, r"$\sup L = w^2/2$", (1.9, 1.9**2 / 2), BLUE)
    marks.spots(left, (w_best, best.objective), "D")
    left.set_title(say("The wall", "约束成为一堵墙"))

    right.set(
        xlim=(0, 2.2), ylim=(0, 2.2), xlabel="$w$", ylabel=r"$\alpha$", xticks=[0, 1, 2], yticks=[0, 1, 2]
    )
    surface = marks.grid(right, lambda points: L(*points.T), 81)
    steps = np.array([0.04, 0.16, 0.36, 0.64, 1.0, 1.44])
    right.contourf(*surface, levels=[-9, best.objective, 9], colors=["white", TINT[1]])
    marks.curves(right, surface, best.objective + steps, 0.4, colors=BLUE)
    marks.curves(right, surface, best.objective - steps[::-1], 0.4, colors=GREY, linestyles=[DASHED])
    marks.spots(right, (w_best, alpha_best), "D")
    centred: Options = {"ha": "center", "va": "center"}
    for point in ((0.35, 1.4), (1.75, 0.6)):
        right.text(*point, say("high", "高"), color=BLUE, bbox=BACKING | {"facecolor": TINT[1]}, **centred)
    for point in ((0.65, 0.2), (1.4, 1.95)):
        right.text(*point, say("low", "低"), bbox=BACKING, **centred)
    right.set_title(say(r"The saddle of $L(w, \alpha)$", r"$L(w, \alpha)$ 的鞍点"))
    return figure


def kkt_staircase() -> Figure:
    """The KKT conditions put every point on one staircase.

    A margin above 1 forces α = 0, one below 1 forces α = C, and only at m = 1 is α free. The corners belong
    to it: the points there come from the problem (0, 0)−, (2, 0)+, (2, 1)+, with the same C = 1/2.
    """
    best = solve(with_slack())
    C = best.problem.C
    corners = solve(labelled([(2, 0), (2, 1)], [(0, 0)], C))
    figure, (ax,) = panels(0.5, width=0.85)
    charts.margins(ax, best)
    points = np.c_[corners.margins, corners.alpha]
    marks.classes(ax, points[:2], corners.problem.y[:2], hollow=~corners.active[:2])
    ax.set_yticks([0, C], ["$0$", "$C$"])
    ax.set_ylim(-0.22 * C, 1.25 * C)
    left, right = ax.get_xlim()
    ax.text((left + 1) / 2, 1.1 * C, r"$m_i < 1 \;\Rightarrow\; \alpha_i = C$", ha="center")
    ax.text((right + 1) / 2, -0.15 * C, r"$m_i > 1 \;\Rightarrow\; \alpha_i = 0$", ha="center")
    ax.text(1.17, 0.5 * C, r"$0 < \alpha_i < C \;\Rightarrow\; m_i = 1$", va="center")
    note: Options = {"xycoords": "data", "textcoords": "offset points", "va": "center", "color": SLATE}
    ax.annotate(
        say(r"$\alpha_i = C$, yet no slack", r"$\alpha_i = C$，却没有松弛"), points[0], (10, 0), **note
    )
    text = say("on the margin,\n" r"yet $\alpha_i = 0$", "在间隔边界上，\n" r"却有 $\alpha_i = 0$")
    ax.annotate(text, points[1], (-10, 0), ha="right", **note)
    return figure


def flat_b() -> Figure:
    """With no free support vector, a whole interval of b can be optimal, and (b₁ + b₂)/2 can miss it.

    The points 0−, 1+, 2+ with C = 1/4. One SMO step reaches the optimal α. Its b₁ and b₂ account for the
    pair alone, and the third point rules their midpoint out.
    """
    problem = three_in_a_row(0.25)
    best, step = solve(problem), next(textbook_smo(problem))

    def on_graph(*b: float) -> Array:
        m = problem.y * (problem.X @ best.w + np.array(b)[:, None])
        return np.c_[b, best.norm_w**2 / 2 + np.maximum(1 - m, 0) @ problem.bounds]

    figure, (ax,) = panels(0.48, width=0.8)
    (low, high), middle = best.b_interval, (step.b1 + step.b2) / 2
    kinks = problem.y - problem.X @ best.w
    marks.stroke(ax, on_graph(-1.3, *sorted(kinks), 1.7), color=INK)
    ax.fill_between([low, high], 0, best.objective, color=FEASIBLE, linewidth=0)
    marks.stroke(ax, on_graph(low, high), 2.4, color=GREEN, solid_capstyle="butt", gid="optimal")
    marks.spots(ax, on_graph(step.b1, step.b2), markerfacecolor="white")
    marks.crosses(ax, on_graph(middle))
    ax.set(
        xlim=(-1.3, 1.7), ylim=(0.36, 0.96), xlabel="$b$", ylabel=say("primal objective", "原问题的目标值")
    )
    text = say("optimal: ", "最优：") + rf"$b \in [{number(low)}, {number(high)}]$"
    ax.text(low - 0.05, 0.41, text, color=GREEN, ha="right", va="center")
    for end in (low, high):
        marks.stroke(ax, [(end, 0), (end, best.objective)], 0.5, color=GREEN)
    for name, b, colour in (("b_1", step.b1, INK), ("b_2", step.b2, INK), ("(b_1 + b_2)/2", middle, PURPLE)):
        label(ax, f"${name} = {number(b)}$", on_graph(b)[0], colour)
    return figure

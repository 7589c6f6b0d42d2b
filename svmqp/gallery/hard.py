"""The geometry of the hard margin."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..kernels.rows import Array
from ..plot import marks, plane
from ..plot.labels import label
from ..plot.look import BLUE, GREEN, GREY, PURPLE, SLATE, number, say
from ..reference import solve
from .scenes import VIEW, name_lines, panels, separable

LEVELS = {1: "$f = +1$", 0: "$f = 0$", -1: "$f = -1$"}


def candidates() -> Figure:
    """Many lines separate the classes, and one leaves the widest band.

    Every line on the left makes no training error. The support vector machine takes the line that is
    furthest from the nearest point.
    """
    problem = separable()
    best, X, y = solve(problem), problem.X, problem.y
    figure, (left, right) = panels(0.43, 2, view=VIEW)
    for degrees, share in ((33, 0.6), (50, 0.2), (60, 0.8), (70, 0.25), (80, 0.65)):
        normal = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        heights = X @ normal
        low, high = heights[y < 0].max(), heights[y > 0].min()
        marks.curves(left, marks.flat(left, normal, -low - share * (high - low)), [0], 0.8, colors=SLATE)
    marks.band(right, marks.flat(right, np.asarray(best.w), best.b))
    for ax in (left, right):
        marks.classes(ax, X, y)
    start = X[best.support[:2]].mean(axis=0)
    marks.arrow(right, start, start - 2 * np.asarray(best.w) / best.norm_w**2, "<|-|>")
    left.set_title(say("Many lines separate", "分离超平面有无穷多个"))
    right.set_title(say("One has the widest band", "间隔最大的只有一个"))
    return figure


def right_angle(ax: Axes, corner: Array, way: Array, side: float = 0.22) -> None:
    """The mark of a right angle between the unit vector `way` and the line across it."""
    across = np.array([-way[1], way[0]])
    marks.stroke(ax, corner + side * np.array([way, way + across, across]), 0.5)


def distance() -> Figure:
    """The distance from x to the hyperplane is |f(x)| / ‖w‖.

    The normal w points to the positive side, and x₀ is the foot of the perpendicular from x. The origin,
    where f = b, is |b| / ‖w‖ away.
    """
    best = solve(separable())
    w, normal = np.asarray(best.w), np.asarray(best.w) / best.norm_w
    figure, (ax,) = panels(0.56, width=0.78, view=((-0.7, -0.6), (7.4, 5.3)))
    ax.set_axis_off()
    marks.band(ax, marks.flat(ax, w, best.b), 0)
    for end, name in (((7.2, 0), "$x_1$"), ((0, 5.1), "$x_2$")):
        marks.arrow(ax, -0.07 * np.array(end), end, color=GREY, linewidth=0.6)
        label(ax, name, end, GREY)
    name_lines(ax, w, best.b, 4.5, {0: r"$w \cdot x + b = 0$"})

    x = np.array([5.3, 4.3])
    for point, colour, text in (
        (x, BLUE, r"$\dfrac{|f(x)|}{\|w\|}$"),
        (0 * x, PURPLE, r"$\dfrac{|b|}{\|w\|}$"),
    ):
        signed = best.decision_function([point])[0] / best.norm_w
        foot = point - signed * normal
        marks.stroke(ax, [point, foot], 1.2, color=colour, gid="distance")
        right_angle(ax, foot, np.sign(signed) * normal)
        marks.spots(ax, [point, foot], size=0.7, color=colour)
        label(ax, text, (point + foot) / 2, colour)
    foot = x - w * best.decision_function([x]) / best.norm_w**2
    tail = foot + 1.9 * np.array([-normal[1], normal[0]])
    marks.arrow(ax, tail, tail + w, gid="w")
    for text, point in (("$w$", tail + w), ("$x$", x), ("$x_0$", foot), ("$O$", (0, 0))):
        label(ax, text, point)
    ax.text(6.7, 3.0, "$f > 0$", ha="center")
    ax.text(3.2, 0.7, "$f < 0$", ha="center")
    return figure


def rescaling() -> Figure:
    """Doubling (w, b) moves the lines f = ±1, but not the boundary.

    The functional margin y f(x) of the ringed point doubles, while its distance y f(x) / ‖w‖ stays. So the
    scale is free, and is fixed by asking that the nearest points have y f(x) = 1.
    """
    problem = separable()
    best, row = solve(problem), 1
    figure, axes = panels(0.48, 2, view=VIEW)
    for ax, factor, title in zip(axes, (1, 2), ("$(w, b)$", "$(2w, 2b)$"), strict=True):
        w, b = factor * np.asarray(best.w), factor * best.b
        marks.band(ax, marks.flat(ax, w, b))
        marks.classes(ax, problem.X, problem.y)
        name_lines(ax, w, b, 0.3, {level: name for level, name in LEVELS.items() if level})
        x, m, norm = problem.X[row], problem.X[row] @ w + b, np.linalg.norm(w)
        marks.rings(ax, x)
        marks.stroke(ax, [x, x - m * w / norm**2], 1.2, color=GREEN)
        ax.set_title(title)
        ax.set_xlabel(f"$y f(x) = {number(m)}$" + say(",  distance ", "，距离 ") + f"${number(m / norm)}$")
    return figure


def hard_margin() -> Figure:
    """The widest band rests on a few support vectors.

    Only the ringed points have α > 0, and each class's multipliers have the same sum. The band between
    f = −1 and f = +1 is 2 / ‖w‖ wide.
    """
    best = solve(separable())
    figure, (ax,) = panels(0.6, width=0.8, view=VIEW)
    plane.plane(ax, best, 1.15)
    name_lines(ax, best.w, best.b, 0.15, LEVELS)
    plane.measures(ax, best)
    plane.multipliers(ax, best)
    return figure


def sparsity() -> Figure:
    """Only the support vectors hold the boundary in place.

    Deleting all the other points changes nothing. Moving one support vector turns the boundary away from
    where it was, which is the dotted line.
    """
    problem = separable()
    best = solve(problem)
    row, moved = best.support[1], problem.X.copy()
    moved[row] -= (1.4, 0.5)
    figure, axes = panels(0.31, 3, view=VIEW)
    variants = {
        say("All the points", "全部样本"): problem,
        say("Support vectors alone", "只留支持向量"): problem.subset(best.support),
        say("One of them moved", "移动一个支持向量"): problem.replace(X=moved),
    }
    for ax, (title, variant) in zip(axes, variants.items(), strict=True):
        plane.plane(ax, solve(variant), 0.8)
        ax.set_title(title)
    marks.spots(axes[1], np.delete(problem.X, best.support, axis=0), "x", 0.6, color=GREY)
    marks.curves(axes[2], marks.flat(axes[2], np.asarray(best.w), best.b), [0], 0.8, linestyles=":")
    marks.arrow(axes[2], problem.X[row], moved[row], shrinkB=5)
    return figure

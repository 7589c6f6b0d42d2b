"""The soft margin: slack, losses and penalties."""

import numpy as np
from matplotlib.figure import Figure

from ..plot import marks, plane
from ..plot.labels import label
from ..plot.look import COLOUR, DASHED, GREEN, GREY, INK, PURPLE, number, pen, say
from ..reference import solve
from .scenes import CIRCLE, FEASIBLE, NEGATIVE, POSITIVE, VIEW, labelled, panels, with_slack, write_along


def outlier() -> Figure:
    """One outlier squeezes the hard margin, while the soft margin pays for it and stays wide.

    The same data on both sides. The segments on the right are the slacks that are paid for.
    """
    stray = (2.9, 1.55)
    figure, axes = panels(0.48, 2, view=VIEW)
    names = say("Hard margin", "硬间隔"), say("Soft margin", "软间隔")
    for ax, name, C in zip(axes, names, (np.inf, 0.5), strict=True):
        best = solve(labelled([*POSITIVE, stray], NEGATIVE, C))
        plane.plane(ax, best)
        if best.problem.hard:
            label(ax, say("outlier", "离群点"), stray, COLOUR[1])
        else:  # inside the band, on the side away from its neighbour
            write_along(ax, best.w, stray, say("outlier", "离群点"), (6, 0), color=COLOUR[1], va="center")
        ax.set_title(name + say(", ", "，") + f"$C = {number(C)}$")
        ax.set_xlabel(say("width ", "间隔宽度 ") + f"${number(2 / best.norm_w, 2)}$")
    return figure


def slack() -> Figure:
    """A point that falls short of its margin is ξ / ‖w‖ away from it.

    Every kind of support vector: on the margin, inside the band, on the boundary, and misclassified. All
    those with slack have α = C.
    """
    problem = with_slack()
    best = solve(problem)
    figure, (ax,) = panels(0.66, view=((-0.9, -0.6), (8.3, 5.2)))
    plane.plane(ax, best, 1.15)
    kinds = {
        "misclassified": say("misclassified", "误分类") + "\n" + r"$\xi > 1$",
        "on_boundary": say("on the boundary", "在超平面上") + "\n" + r"$\xi = 1$",
        "inside": say("inside the band", "在间隔内") + "\n" + r"$0 < \xi < 1$",
        "on_margin": say("on the margin", "在间隔边界上") + "\n" + r"$\xi = 0$",
    }
    for kind, text in kinds.items():
        rows = np.flatnonzero(best.points.kind == kind)
        row = rows[-1] if kind == "inside" else rows[0]
        on_line = kind.startswith("on_")
        look = {"color": COLOUR[problem.y[row]], "va": "bottom" if on_line else "center"}
        write_along(ax, best.w, problem.X[row], text, (10, 3 * on_line), linespacing=1.3, **look)
    worst = best.xi.argmax()
    middle = problem.X[worst] + 0.72 * problem.y[worst] * best.xi[worst] * np.asarray(best.w) / best.norm_w**2
    write_along(ax, best.w, middle, say("length ", "长度 ") + r"$\xi / \|w\|$", (4, 0), va="center")
    handles, texts = ax.get_legend_handles_labels()
    figure.legend(handles[2:5], texts[2:5], loc="outside lower center", ncols=3)
    return figure


def losses() -> Figure:
    """The hinge is a convex stand-in for the 0/1 loss that is exactly zero beyond the margin.

    The exponential and logistic losses never reach zero, so every point pulls on their boundaries. On the
    right, each convex loss is minimised with the penalty ‖w‖²/2 and C = 1, and the steepest one is pulled
    furthest by the outlier.
    """
    from .relatives import smooth_fit

    problem = labelled(POSITIVE, [*NEGATIVE, (7.0, 4.9)], 1.0)
    best = solve(problem)
    figure, (left, right) = panels(0.44, 2)
    marks.classes(marks.frame(right, (-0.4, -0.5), (7.8, 5.9)), problem.X, problem.y, 0.8)
    label(right, say("outlier", "离群点"), problem.X[-1], COLOUR[-1])
    m = np.linspace(-2, 3, 101)
    left.plot([-2, 0, 0, 3], [1, 1, 0, 0], color=GREY, linewidth=pen(0.8), label="0/1")
    entries = [
        (say("hinge", "合页"), np.maximum(1 - m, 0), (best.w, best.b), INK, "solid"),
        (say("exponential", "指数"), np.exp(-m), smooth_fit(problem, "exponential"), PURPLE, DASHED),
        (say("logistic", "对率"), np.log1p(np.exp(-m)), smooth_fit(problem, "logistic"), GREEN, (0, (1, 1))),
    ]
    for name, loss, (w, b), colour, dashes in entries:
        left.plot(m, loss, color=colour, linestyle=dashes, linewidth=pen(1.2), label=name)
        marks.curves(right, marks.flat(right, np.asarray(w), b), [0], 1.2, colors=colour, linestyles=[dashes])
    left.set(xlim=(-2, 3), ylim=(-0.1, 3.2), yticks=range(4), xticks=range(-2, 4), ylabel=say("loss", "损失"))
    left.set_xlabel(say("margin ", "函数间隔 ") + "$m = y f(x)$")
    left.legend(loc="upper right", borderaxespad=0)
    right.set_title(say("Their boundaries, with an outlier", "有离群点时各自的分类边界"))
    return figure


def penalties() -> Figure:
    """The L1 ball tends to touch the feasible set at a corner, where a weight is zero.

    The shaded set holds every w that separates four points with margin 1, for some b. Each ball is the
    smallest of its kind that reaches it.
    """
    from .relatives import l1_fit

    problem = labelled([(1, 2), (-0.6, 3.6), (3, 3)], [(0, 0)], 100.0)
    differences = problem.X[problem.y > 0] - problem.X[problem.y < 0]
    w1 = np.linspace(-1.5, 1.7, 321)
    edge = ((2 - np.outer(w1, differences[:, 0])) / differences[:, 1]).max(axis=1)  # <w, x+ - x-> >= 2
    figure, axes = panels(0.5, 2, view=((-1.5, -1.2), (1.7, 1.8)))
    for ax, norm, w in zip(axes, (2, 1), (np.asarray(solve(problem).w), l1_fit(problem)), strict=True):
        ax.fill_between(w1, edge, 3, color=FEASIBLE, linewidth=0)
        ax.plot(w1, edge, color=GREEN, linewidth=pen(0.8))
        for start, end, name in (((-1.5, 0), (1.6, 0), "$w_1$"), ((0, -1.2), (0, 1.7), "$w_2$")):
            marks.arrow(ax, start, end, color=GREY, linewidth=0.6)
            label(ax, name, end, GREY)
        ball = np.linalg.norm(w, norm) * CIRCLE / np.linalg.norm(CIRCLE, norm, axis=1, keepdims=True)
        marks.stroke(ax, ball, color=PURPLE, gid="ball")
        ax.fill(*ball.T, color=PURPLE, alpha=0.1, linewidth=0)
        marks.spots(ax, w, "D")
        ax.text(1.6, 1.7, say("feasible", "可行域"), color=GREEN, ha="right", va="top")
        label(ax, f"$w = ({', '.join(map(number, w.round(4)))})$", w)
        ax.set_title(say(f"Least $\\|w\\|_{norm}$", f"$\\|w\\|_{norm}$ 最小"))
    return figure

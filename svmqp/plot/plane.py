"""A solution over its own data, for one or two features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from scipy.spatial import KDTree

from ..kernels.rows import Array
from ..solution import Solution
from . import marks
from .geometry import constant, feet, level, positions
from .labels import label
from .look import COLOUR, DASHED, GREY, INK, PALE, PURPLE, Options, number, pen, say, verbatim

MOST_UNEQUAL = 12  # the ratio of the features' ranges beyond which one scale would leave only a sliver
MOST_LABELS = 8  # multipliers are written out for up to this many support vectors
MOST_LABELLED_ROWS = 60  # among more, a label finds no room near its point
NARROW = 1e-9  # an interval of b no wider than this is a point


def solution(
    ax: Axes, solution: Solution, *, names: Sequence[str] | None = None, annotate: bool = True
) -> Axes:
    """The data, the boundary f = 0, the margins f = +-1, the support vectors by kind, and their slacks.

    With one feature, f is drawn against it. `names` are the axes' titles. With `annotate`, a linear
    solution shows the direction of w and the width 2/|w|, and a few support vectors show their alpha.
    """
    problem, points = solution.problem, positions(solution.problem)
    planar = problem.X.shape[1] == 2
    if planar:
        fit_view(ax, points, solution)
        plane(ax, solution)
    else:
        fit_graph(ax, points, solution)
        graph(ax, solution)
    given = [verbatim(name) for name in names or problem.feature_names or ()]
    defaults = ["$x_1$", "$x_2$"] if planar else ["$x$", "$y$" if problem.regression else "$f(x)$"]
    titles = given + defaults[len(given) :]
    ax.set_xlabel(titles[0], usetex=False)
    ax.set_ylabel(titles[1], usetex=False)

    if constant(solution):
        ax.plot([], [], " ", label=f"$w = 0$, $f(x) = {number(solution.b)}$")
    elif planar and ax.get_aspect() == "auto":
        ax.plot([], [], " ", label=say("axes on unequal scales", "两轴比例不同"))
    elif annotate and planar and problem.linear and problem.classes is not None:
        measures(ax, solution)
    if annotate and not problem.regression and problem.n <= MOST_LABELLED_ROWS:
        multipliers(ax, solution)
    return ax


def fit_view(ax: Axes, points: Array, solution: Solution) -> None:
    """Frame the data, on one scale if their ranges allow it."""
    with_slacks = np.r_[points, feet(solution)]
    if (np.ptp(with_slacks, axis=0) <= 3 * np.ptp(points, axis=0)).all():  # a tiny w would leave only specks
        points = with_slacks
    middle, spans = (points.max(axis=0) + points.min(axis=0)) / 2, np.ptp(points, axis=0)
    to_scale = bool(spans.max() <= MOST_UNEQUAL * spans.min() or spans.min() == 0)
    half = 0.6 * spans
    if to_scale:
        room = 0.25 if solution.problem.n <= MOST_LABELS else 0.08
        half = np.maximum(spans, 0.55 * spans.max()) / 2 + (room * spans.max() or 1)
    marks.frame(ax, middle - half, middle + half, ticks=True).set_aspect("equal" if to_scale else "auto")


def fit_graph(ax: Axes, points: Array, solution: Solution) -> None:
    """Frame one feature and its labels or targets, which have no scale in common."""
    if solution.problem.model != "svc":
        points = np.r_[points, np.c_[points[:, 0], solution.report.decision_values]]
    spans = np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 2)
    room = spans * [0.15, 0.5 if solution.problem.model == "svc" else 0.15]
    marks.frame(ax, points.min(axis=0) - room, points.max(axis=0) + room, ticks=True).set_aspect("auto")


def plane(ax: Axes, solution: Solution, size: float = 1.0) -> None:
    """A solution with two features, in the view that the Axes already has."""
    problem, X = solution.problem, positions(solution.problem)
    marks.rows(ax, X, solution, size)
    if constant(solution):
        other_intercepts(ax, solution)
        return
    surface = marks.grid(ax, solution.decision_function, 2 if problem.linear else marks.FINE)
    marks.band(ax, surface, level(solution), on_top=problem.n > marks.CROWD)
    ax.plot([], [], color=INK, label="$f(x) = 0$")
    if level(solution):
        text = r"$f(x) = \pm 1$" if problem.model == "svc" else r"$f(x) = \pm\rho$"
        ax.plot([], [], color=GREY, linestyle=DASHED, linewidth=pen(0.65), label=text)
    if shifts := other_intercepts(ax, solution):
        levels = np.clip([-shifts[1], -shifts[0]], surface[2].min() - 1, surface[2].max() + 1)
        ax.contourf(*surface, levels=levels, colors=[PALE], zorder=1).set_gid("intercepts")
    if solution.w is not None and problem.classes is not None:
        slacks(ax, solution, X, feet(solution), r"$\xi_i / \|w\|$")


def graph(ax: Axes, solution: Solution) -> None:
    """A solution with one feature, as the graph of f, in the view that the Axes already has."""
    problem, points = solution.problem, positions(solution.problem)
    x = np.linspace(*ax.get_xlim(), 4 * marks.FINE)
    f = solution.decision_function(x[:, None])
    marks.rows(ax, points, solution)
    ax.plot(x, f, color=INK, label="$f(x)$", gid="f")
    if shifts := other_intercepts(ax, solution):
        low, high = (np.clip(f + shift, *ax.get_ylim()) for shift in shifts)
        ax.fill_between(x, low, high, color=PALE, linewidth=0, zorder=1, gid="intercepts")

    reached = solution.report.decision_values
    dashes: Options = {"linestyle": DASHED, "linewidth": pen(0.65), "gid": "margin"}
    if solution.epsilon is not None:
        ax.plot(x, f + solution.epsilon, color=GREY, label=r"$f(x) \pm \epsilon$", **dashes)
        ax.plot(x, f - solution.epsilon, color=GREY, **dashes)
        starts, ends = problem.y, np.clip(problem.y, reached - solution.epsilon, reached + solution.epsilon)
    else:
        ax.axhline(0, color=GREY, linewidth=pen(0.4))
        for sign in (1, -1) if level(solution) else ():
            ax.axhline(sign * level(solution), color=COLOUR[sign], **dashes)
        starts, ends = reached, reached + problem.y * solution.xi
    slacks(ax, solution, np.c_[points[:, 0], starts], np.c_[points[:, 0], ends], r"$\xi_i$")


def other_intercepts(ax: Axes, solution: Solution) -> tuple[float, float] | None:
    """How far b can fall and rise and stay optimal, if it can. The key then says so."""
    if solution.free.any() or solution.stationary:
        return None
    low, high = solution.b_interval
    if high - low <= NARROW + 8 * np.spacing(abs(solution.b)):
        return None
    digits = 3 + int(np.log10(max(abs(solution.b) / (high - low), 1)))  # enough to tell the ends apart
    ax.fill([], [], color=PALE, label=rf"$b \in [{number(low, digits)}, {{{number(high, digits)}}}]$")
    return low - solution.b, high - solution.b


def slacks(ax: Axes, solution: Solution, starts: Array, ends: Array, name: str) -> None:
    """A segment for each row that falls short of its margin."""
    problem = solution.problem
    short = solution.xi.reshape(-1, problem.n).any(axis=0) & (problem.sample_weight > 0)
    if short.any():
        colours = [COLOUR[1 if problem.classes is None else sign] for sign in problem.y[short]]
        segments: Any = np.stack([starts, ends], axis=1)[short]
        width = pen(np.clip(3 / short.sum() ** 0.5, 0.2, 0.8))
        ax.add_collection(LineCollection(segments, colors=colours, linewidths=width, gid="slack"), False)
        ax.plot([], [], color=GREY, linewidth=pen(0.8), label=say("slack ", "松弛 ") + name)


def measures(ax: Axes, solution: Solution) -> None:
    """The width 2/|w| and the direction of w, where the boundary is furthest from the data."""
    X, view = positions(solution.problem), ax.viewLim.get_points()
    normal, centre = np.asarray(solution.w) / solution.norm_w, view.mean(axis=0)
    size = view[1] - view[0]
    foot = centre - normal * solution.decision_function([centre]) / solution.norm_w
    places = foot + np.outer(np.linspace(-0.7, 0.7, 141) * size.max(), [-normal[1], normal[0]])
    reach, length = level(solution) / solution.norm_w, 0.17 * size.min()
    width = "2" if solution.problem.model == "svc" else r"2\rho"
    if reach > 0.8 * length:  # the arrow of w stays inside a band that has room for it
        length = min(length, 0.8 * reach)

    for gid, back, forth in (("width", -reach, reach), ("w", 0, length)):
        spans = places[:, None] + np.linspace(back, forth, 5)[:, None] * normal
        inside = (size / 2 - abs(spans - centre)).min(axis=(1, 2))
        room = np.minimum(KDTree(X).query(spans)[0].min(axis=1), 0.7 * inside)
        if room.max() <= 0 or forth - back < 0.05 * size.max():
            continue  # the band is wider than the view, or narrower than two arrowheads
        span = spans[room.argmax()]
        marks.arrow(ax, span[0], span[-1], "-|>" if gid == "w" else "<|-|>", gid=gid)
        text = "$w$" if gid == "w" else rf"${width}/\|w\| = {number(2 * reach)}$"
        label(ax, text, span[3])
        X = np.r_[X, span]


def multipliers(ax: Axes, solution: Solution) -> None:
    """Write alpha beside the support vectors, if they are few. Rows at one place share a label."""
    rows = solution.support if solution.problem.n <= MOST_LABELS else np.flatnonzero(solution.free)
    if len(rows) > MOST_LABELS:
        return
    points = positions(solution.problem)
    found: dict[tuple[float, ...], list[str]] = {}
    for row in rows:
        found.setdefault(tuple(points[row]), []).append(number(solution.alpha[row]))
    for point, values in found.items():
        label(ax, rf"$\alpha = {', '.join(values)}$", point)


def failures(ax: Axes, report: Any) -> Axes:
    """Cross the rows that fail in a report from `verify` or `audit`, over the reference `solution`."""
    points = positions(report.problem)[np.asarray(report.failing_rows, int)]
    text = say("fails KKT", "违反 KKT 条件") + f" ({len(points)})"
    marks.spots(
        ax, points, "x", 1.5, color=PURPLE, markeredgewidth=pen(0.9), zorder=5, label=text, gid="failing"
    )
    return ax

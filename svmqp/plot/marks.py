"""The pieces that drawings share: points, level curves, arrows and the view."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from ..kernels.rows import Array
from ..problem import Problem
from ..solution import Solution
from .look import COLOUR, DASHED, INK, PURPLE, SHAPE, TINT, dot, pen, verbatim

CROWD, MOST_LAYERS = 200, 50
FINE = 161  # grid lines across a curved boundary. Two are exact for a straight one.

# A disc in a ring, as one marker. The middle circle runs backwards, which cuts the gap.
CIRCLE = Path.unit_regular_polygon(40)
RINGED = Path.make_compound_path(*(CIRCLE.transformed(Affine2D().scale(x, abs(x))) for x in (1, -0.88, 0.53)))

Function = Callable[[Array], Array]


def spots(ax: Axes, points: Any, marker: Any = "o", size: float = 1.0, **look: Any) -> None:
    """Markers with no line between them."""
    look = {"color": INK, "markeredgewidth": pen(0.7), "zorder": 4, **look}
    ax.plot(*np.reshape(points, (-1, 2)).T, linestyle="", marker=marker, markersize=dot(size), **look)


def stroke(ax: Axes, points: Any, width: float = 1.0, **look: Any) -> None:
    """A line through the points."""
    look = {"color": INK, "linewidth": pen(width), "zorder": 3, **look}
    ax.plot(*np.transpose(points), **look)


def arrow(ax: Axes, start: Any, end: Any, heads: str = "-|>", **look: Any) -> None:
    """An arrow whose ends are exactly at the two points."""
    look = {"color": INK, "linewidth": pen(0.8), "shrinkA": 0, "shrinkB": 0, "zorder": 3.5, **look}
    ax.add_artist(FancyArrowPatch(start, end, arrowstyle=heads, mutation_scale=dot(1.7), **look))


def classes(ax: Axes, points: Array, y: Array, size: float = 1.0, *, hollow: Any = False) -> None:
    """Points in their class's colour and shape. `hollow` is a mask, or one value for all."""
    layers = min(1 + len(y) // CROWD, MOST_LAYERS)  # in a crowd the kinds take turns, so that none is buried
    for layer, empty, sign in product(range(layers), (True, False), (1, -1)):
        chosen = points[(y == sign) & (hollow == empty)][layer::layers]
        face = "white" if empty else COLOUR[sign]
        share = size * (1 if sign > 0 else 0.9)  # a square looks larger than a disc of its width
        if len(chosen):
            spots(ax, chosen, SHAPE[sign], share, color=COLOUR[sign], markerfacecolor=face)


def rings(ax: Axes, points: Any, size: float = 1.0, **look: Any) -> None:
    """A ring round each point."""
    spots(ax, points, "o", 2.1 * size, **{"markerfacecolor": "none", "markeredgewidth": pen(0.55)} | look)


def crosses(ax: Axes, points: Any, **look: Any) -> None:
    """The mark of a point that is infeasible, or is not the answer."""
    spots(ax, points, "X", 1.5, color=PURPLE, markeredgewidth=0, **look)


def rows(ax: Axes, points: Array, solution: Solution, size: float = 1.0) -> None:
    """A point for each row: hollow if alpha = 0, ringed if 0 < alpha < C, and plain if alpha = C."""
    problem = solution.problem
    size *= np.clip((40 / problem.n) ** 0.25, 0.3, 1)
    y = np.ones(problem.n) if problem.classes is None else problem.y
    active = np.isin(np.arange(problem.n), solution.support)
    free = np.isin(np.arange(problem.n), np.flatnonzero(solution.free) % problem.n)
    classes(ax, points, y, size, hollow=~active)
    rings(ax, points[free], size, gid="free")
    explain(ax, problem, active, free)


def explain(ax: Axes, problem: Problem, active: Array, free: Array) -> None:
    """Empty marks that put the classes, and the kinds of row that there are, into the key."""
    if problem.classes is not None:
        plain = problem.classes.tolist() == [-1, 1]
        for sign, name in zip((1, -1), problem.classes[::-1], strict=True):
            text = f"$y = {sign:+d}$" if plain else class_name(sign, name)
            spots(ax, [], SHAPE[sign], color=COLOUR[sign], label=text, gid=f"class{sign:+d}")
    bound = "C" if problem.model in ("svc", "svr", "nu_svr") else "1"
    bound += "" if (problem.sample_weight == 1).all() else r"\,s_i"
    limited = problem.loss == "hinge" and not problem.hard
    if not active.all():
        spots(ax, [], markerfacecolor="white", label=r"$\alpha_i = 0$")
    if free.any():
        text = rf"$0 < \alpha_i < {bound}$" if limited else r"$\alpha_i > 0$"
        spots(ax, [], RINGED, 2.2, markeredgewidth=0, label=text)
    if (active & ~free).any():
        spots(ax, [], label=rf"$\alpha_i = {bound}$")


def class_name(sign: int, name: Any) -> str:
    """A class's entry in the key."""
    return ("+1: " if sign > 0 else "−1: ") + verbatim(name)


def grid(ax: Axes, f: Function, lines: int = FINE) -> tuple[Array, Array, Array]:
    """The two coordinates and f on a grid over the view."""
    x1, x2 = np.meshgrid(np.linspace(*ax.get_xlim(), lines), np.linspace(*ax.get_ylim(), lines))
    return x1, x2, f(np.c_[x1.ravel(), x2.ravel()]).reshape(x1.shape)


def curves(ax: Axes, surface: tuple[Array, Array, Array], levels: Any, width: float, **look: Any) -> None:
    """The level curves of a `grid`."""
    gid = look.pop("gid", None)
    look = {"colors": INK, "linestyles": "solid", "zorder": 2, **look}
    ax.contour(*surface, levels=levels, linewidths=pen(width), **look).set_gid(gid)


def band(ax: Axes, surface: tuple[Array, Array, Array], margin: float = 1.0, *, on_top: bool = False) -> None:
    """The boundary f = 0, the margins f = +-margin, and a tint on each class's side beyond its margin."""
    beyond = abs(surface[2]).max() + margin + 1
    for sign in (1, -1):
        ax.contourf(*surface, levels=sorted([sign * margin, sign * beyond]), colors=[TINT[sign]], zorder=0)
        if margin:
            curves(ax, surface, [sign * margin], 0.65, colors=COLOUR[sign], linestyles=[DASHED], gid="margin")
    curves(ax, surface, [0], 1.1, gid="boundary", zorder=5 if on_top else 2)


def flat(ax: Axes, w: Array, b: float) -> tuple[Array, Array, Array]:
    """The `grid` of <w, x> + b."""
    return grid(ax, lambda X: X @ w + b, 2)


def frame(ax: Axes, low: Any, high: Any, *, ticks: bool = False) -> Axes:
    """Fix the view between two corners, with one scale on both axes."""
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    if not ticks:
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color="#b8b8b8")
    return ax

"""The data that the figures share, and the panels that they are drawn on."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..kernels.rows import Array
from ..plot import marks
from ..plot.look import COLOUR, INK, canvas
from ..problem import Problem
from ..solution import Solution

POSITIVE = [(2, 4), (6, 2), (3.5, 4.5), (4.7, 3.6), (5.4, 4.7), (6.5, 3.5)]
NEGATIVE = [(2, 1.5), (0.4, 1.0), (1.4, 0.6), (2.4, 0.3), (3.4, 0.1), (0.3, 0.1)]
VIEW = (-0.4, -0.5), (7.4, 5.3)  # of those points
MOON_VIEW = (-2.0, -1.6), (2.0, 1.6)

TURNS = np.linspace(0, 2 * np.pi, 121)
CIRCLE = np.c_[np.cos(TURNS), np.sin(TURNS)]
FEASIBLE = "#e0f0e8"  # the tint of a feasible set
BACKING = {"facecolor": "white", "linewidth": 0, "pad": 1}  # of a text that lies over level curves


def labelled(positive: Any, negative: Any, C: float = np.inf, **options: Any) -> Problem:
    """The problem with these two classes, the positive one first."""
    return Problem(
        np.array([*positive, *negative], float), [1] * len(positive) + [-1] * len(negative), C, **options
    )


def separable() -> Problem:
    """Twelve points under a hard margin, with three support vectors."""
    return labelled(POSITIVE, NEGATIVE)


def with_slack() -> Problem:
    """Four more points under C = 1/2, which leave the solution as it was and show each kind of slack."""
    return labelled([*POSITIVE, (2.9, 2.8), (3.25, 1.5)], [*NEGATIVE, (0.75, 2.75), (5.3, 1.1)], 0.5)


def three_in_a_row(C: float) -> Problem:
    """One feature: 1 and 2 are positive, and 0 is negative."""
    return labelled([[1], [2]], [[0]], C)


def noise(seed: int, n: int) -> Array:
    """Gaussian offsets for two classes of n points, from the one generator that NumPy never changes."""
    return np.random.RandomState(seed).standard_normal((2, n, 2))


def blobs(C: float) -> Problem:
    """Two clouds that all but overlap."""
    positive, negative = np.array([[(4.6, 3.2)], [(2.4, 1.6)]]) + noise(31, 10) * (1.2, 0.9)
    return labelled(positive, negative, C)


def moons(n: int = 20, spread: float = 0.15, seed: int = 3, **options: Any) -> Problem:
    """Two interlocking arcs of n points each."""
    turns = np.linspace(0, np.pi, n)
    arc = np.c_[np.cos(turns) - 0.5, np.sin(turns) - 0.25]
    return labelled(*np.array([arc, -arc]) + spread * noise(seed, n), **{"C": 10.0} | options)


def panels(
    height: float, columns: int = 1, rows: int = 1, *, width: float = 1.0, view: Any = None
) -> tuple[Figure, Any]:
    """A figure and its Axes in reading order, all showing the `view` of a plane if there is one."""
    figure = canvas(height, width)
    axes = figure.subplots(rows, columns, squeeze=False).ravel()
    for ax in axes if view else ():
        marks.frame(ax, *view)
    return figure, axes


def sketch(ax: Axes, solution: Solution) -> None:
    """A solution for a small panel: the band, with the support vectors filled and the other points hollow."""
    problem = solution.problem
    marks.band(ax, marks.grid(ax, solution.decision_function, 2 if problem.linear else 101))
    marks.classes(ax, problem.X, problem.y, 0.65, hollow=~solution.active)


def write_along(ax: Axes, w: Any, point: Any, text: str, offset: Any, **look: Any) -> None:
    """Write parallel to the boundary. `offset` is in points, along the boundary and along w."""
    normal = np.divide(w, np.linalg.norm(w))
    forward = np.array([normal[1], -normal[0]])
    look |= {"rotation": np.degrees(np.arctan2(*forward[::-1])), "rotation_mode": "anchor"}
    ax.annotate(text, point, offset[0] * forward + offset[1] * normal, textcoords="offset points", **look)


def name_lines(ax: Axes, w: Any, b: float, x1: float, names: dict[int, str]) -> None:
    """Write each name on its line <w, x> + b = level from x1 on, on the side away from the boundary."""
    for level, name in names.items():
        point, above = (x1, (level - b - w[0] * x1) / w[1]), level >= 0
        look = {"color": COLOUR.get(level, INK), "va": "baseline" if above else "top"}
        write_along(ax, w, point, name, (0, 4 if above else -4), **look)


def key_below(figure: Figure, ax: Axes, columns: int) -> None:
    """The key to one panel's marks, under the whole figure."""
    figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=columns)

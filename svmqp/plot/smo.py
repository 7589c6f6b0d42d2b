"""One step of SMO, in the plane of its two multipliers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ..errors import InputError
from ..kernels.rows import Array
from ..problem import Problem
from ..solvers.textbook import Step
from . import marks
from .labels import label
from .look import GREEN, GREY, PURPLE, Options, number, say

ROOM = 0.25  # around the box, as a share of its side


def on_line(start: Any, sign: float, alpha2: Any) -> Array:
    """The points with these alpha2 on the line through `start` that keeps y1 alpha1 + y2 alpha2."""
    alpha2 = np.asarray(alpha2, float)
    return np.stack([start[0] + sign * (start[1] - alpha2), alpha2], axis=-1)


def box(ax: Axes, sides: Any, start: Any, sign: float, ends: Any, rows: Any = (0, 1)) -> None:
    """The box [0, C1] x [0, C2], and the line through `start` with its part from L to H. `sign` is y1 y2."""
    known = np.r_[start, ends]
    reach = np.where(np.isfinite(sides), sides, 1.3 * known[np.isfinite(known)].max())
    room = ROOM * reach.max()
    marks.frame(ax, (-room, -room), reach + room).set_axis_off()
    width, height = np.minimum(sides, reach + 2 * room)
    ax.add_patch(Rectangle((0, 0), width, height, facecolor="#f3f3f3", zorder=0))
    marks.stroke(ax, [(0, 0), (width, 0), (width, height), (0, height), (0, 0)], 0.6, color=GREY, gid="box")
    marks.stroke(ax, on_line(start, sign, np.minimum(ends, height)), 1.8, color=GREEN, gid="feasible")

    below: Options = {"ha": "center", "va": "top", "textcoords": "offset points"}
    beside = below | {"ha": "right", "va": "center"}
    ax.annotate("$0$", (0, 0), (-4, -4), ha="right", va="top", textcoords="offset points")
    for way, side, far, row, place in zip(np.eye(2), sides, reach, rows, (below, beside), strict=True):
        outward: Any = -way[::-1]
        ax.annotate(rf"$\alpha_{{{row + 1}}}$", far / 2 * way, 14 * outward, **place)
        if np.isfinite(side):
            ax.annotate(
                "$C$" if sides[0] == sides[1] else f"$C_{{{row + 1}}}$", side * way, 5 * outward, **place
            )


def smo_step(ax: Axes, problem: Problem, steps: Sequence[Step], index: int) -> Axes:
    """Step `index` of `textbook_smo`: the box, the line, L and H, and alpha2 before and after clipping."""
    if not 0 <= index < len(steps):
        raise InputError(f"index must be from 0 to {len(steps) - 1}, not {index}")
    step = steps[index]
    pair = [step.first, step.second]
    start = np.array(steps[index - 1].alpha, float)[pair] if index else np.zeros(2)
    end, sign = np.array(step.alpha, float)[pair], problem.y[pair].prod()
    low, high = float(step.low), float(step.high)
    box(ax, problem.bounds[pair], max(start, end, key=np.max), sign, (low, high), pair)

    marks.spots(ax, start, size=1.2, markerfacecolor="white", label=say("before", "更新前"), gid="before")
    peak = on_line(start, sign, step.unclipped)
    if not low <= peak[1] <= high:
        shown = ax.viewLim.contains(*peak)
        marks.stroke(ax, [end, peak], 0.8, color=PURPLE, linestyle=":")
        text = say("unclipped", "剪辑前") + ("" if shown else rf" (${number(peak[1])}$)")
        marks.crosses(ax, peak, label=text, gid="unclipped")
    marks.spots(ax, end, "D", label=say("after", "更新后"), gid="after")
    for name, value in (("L", low), ("H", high)):
        if np.isfinite(value):
            label(ax, f"${name} = {number(value, 2)}$", on_line(start, sign, value), GREEN, gid=name)
    return ax

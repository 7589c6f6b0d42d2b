"""Labels that find their own place, so that one drawing serves any data, language and size of type."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.contour import ContourSet
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

from ..kernels.rows import Array
from .look import GREY, INK, pen

# Lengths are in points. A place costs its distance, plus a price for each thing that it covers.
GAPS = np.array([3, 5, 7, 9, 11, 14, 19, 25, 32, 40, 50, 62, 76])
TURNS = np.linspace(0, 2 * np.pi, 32, endpoint=False)
NEAR = 11  # a label further away gets a leader
SPACING = 2.0  # of the samples that stand for a line or a text
LINE_PRICE, MARK_PRICE, TEXT_PRICE, OUTSIDE_PRICE = 6, 300, 60, 200
LEADER_SHARE = 0.5
MOST_PIECES, MOST_SAMPLES = 200, 2000  # of a collection of lines, and of a line


class Label(Annotation):
    """Text at the cheapest place near its point. It chooses when drawn, since only then are sizes known."""

    taken = np.empty((0, 2))  # samples of the place that it chose

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        scale = renderer.points_to_pixels(1.0)
        anchor = ax.transData.transform(self.xy) / scale
        half = Text.get_window_extent(self, renderer).size / scale / 2 + 1

        gaps = np.repeat(GAPS, len(TURNS))
        ways = np.tile(np.c_[np.cos(TURNS), np.sin(TURNS)], (len(GAPS), 1))
        ends = anchor + gaps[:, None] * ways
        centres = ends + half * np.clip(2.5 * ways, -1, 1)

        low, high = ax.bbox.get_points() / scale
        cost = gaps + OUTSIDE_PRICE * (
            np.maximum(low - centres + half, 0) + np.maximum(centres + half - high, 0)
        ).sum(axis=1)
        for samples, radius, price in self.obstacles(renderer, scale):
            samples = samples[(abs(samples - anchor) < GAPS[-1] + 2 * half + radius).all(axis=1)]
            apart_x, apart_y = (abs(centres[:, k, None] - samples[:, k]) - half[k] for k in (0, 1))
            cost += price * ((apart_x < radius) & (apart_y < radius)).sum(axis=1)
            # A leader is hard to follow where it runs over something else.
            offsets = samples[np.hypot(*(samples - anchor).T) > NEAR / 2] - anchor
            ahead, aside = ways @ offsets.T, ways @ (offsets[:, ::-1] * (1, -1)).T
            crossed = (ahead > 0) & (ahead < gaps[:, None]) & (abs(aside) < radius)
            cost += LEADER_SHARE * price * crossed.sum(axis=1) * (gaps > NEAR)

        best = cost.argmin()
        self.xyann = tuple(centres[best] - anchor)
        leader: Any = self.arrow_patch
        leader.set(visible=gaps[best] > NEAR)
        self.arrowprops["relpos"] = (1 - np.clip(2.5 * ways[best], -1, 1)) / 2  # type: ignore[index]
        box = Bbox([centres[best] - half, centres[best] + half])
        self.taken = np.r_[over(box), along(np.array([anchor, ends[best]]))]
        super().draw(renderer)

    def obstacles(self, renderer: Any, scale: float) -> Iterator[tuple[Array, float, float]]:
        """What else is on the Axes: samples of each thing, the room that they need, and their price."""
        ax: Any = self.axes

        def traced(points: Array) -> Array:
            return along(ax.transData.transform(points) / scale)

        for line in ax.lines:
            points = line.get_transform().transform(line.get_xydata()) / scale
            if line.get_marker() != "None":
                yield np.unique(points.round(), axis=0), line.get_markersize() / 2 + 1.5, MARK_PRICE
            if line.get_linestyle() != "None":
                yield along(points), 1.5, LINE_PRICE * line.get_linewidth()
        for curves in ax.collections:
            if isinstance(curves, ContourSet) and not curves.filled:
                for piece in (piece for level in curves.allsegs for piece in level):
                    yield traced(piece), 1.5, LINE_PRICE * np.max(curves.get_linewidth())
            elif isinstance(curves, LineCollection):
                pieces = curves.get_segments()
                for piece in pieces[:: 1 + len(pieces) // MOST_PIECES]:
                    yield traced(piece), 1.5, LINE_PRICE
        for patch in ax.patches:
            if isinstance(patch, FancyArrowPatch):
                yield traced(np.asarray(patch.get_path().vertices)[[0, 2]]), 2, LINE_PRICE
        earlier = ax.texts[: list(ax.texts).index(self)]
        for text in ax.texts:
            if not isinstance(text, Label):
                yield over(Bbox(text.get_window_extent(renderer).get_points() / scale)), 1, TEXT_PRICE
            elif text in earlier:
                yield text.taken, 1, TEXT_PRICE


def along(points: Array) -> Array:
    """Evenly spaced samples of the line through the points."""
    points = points[np.isfinite(points).all(axis=1)]
    if len(points) < 2:
        return points
    run = np.r_[0, np.hypot(*np.diff(points, axis=0).T).cumsum()]
    stops = np.linspace(0, run[-1], min(int(run[-1] / SPACING) + 2, MOST_SAMPLES))
    return np.c_[np.interp(stops, run, points[:, 0]), np.interp(stops, run, points[:, 1])]


def over(box: Bbox) -> Array:
    """Samples that cover the box."""
    sides = [np.linspace(low, high, int((high - low) / SPACING / 2) + 2) for low, high in box.get_points().T]
    return np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, 2)


def label(ax: Axes, text: str, point: Any, colour: str = INK, **font: Any) -> None:
    """Name a point, from wherever nearby there is room."""
    leader = {"arrowstyle": "-", "color": GREY, "linewidth": pen(0.45), "shrinkA": 0, "shrinkB": 4}
    font |= {"color": colour, "ha": "center", "va": "center", "in_layout": False, "zorder": 6}
    ax.add_artist(Label(text, tuple(point), (0, 0), "data", "offset points", leader, clip_on=False, **font))

"""Kernels, feature spaces and capacity."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..kernels import RBF, Laplacian, Linear, Polynomial, Sigmoid
from ..kernels.rows import Array
from ..plot import charts, marks, plane
from ..plot.labels import label
from ..plot.look import COLOUR, GREEN, GREY, INK, ORANGE, PURPLE, TINT, canvas, number, pen, say
from ..problem import Problem
from ..reference import solve
from .scenes import CIRCLE, MOON_VIEW, labelled, moons, panels, separable, sketch

SIGMOID = Sigmoid(gamma=0.5, coef0=-1.0)
CAMERA = np.array([[0.92, -0.13], [0.42, 0.27], [0, 1.0]])  # where the three axes of space point on the page


def lifted(X: Array) -> Array:
    """phi(x) = (x1, x2, x1 x2)."""
    return np.c_[X, X.prod(axis=1)]


def lifting() -> Figure:
    """No line separates XOR, but after the lift φ(x) = (x₁, x₂, x₁x₂) a plane does.

    The plane is the hard-margin solution among the lifted points. Back in the original plane it is the
    curved boundary on the left.
    """
    cluster = np.array([(0.85, 0.9), (1.3, 0.85), (1.0, 1.35)])
    problem = labelled([*cluster, *-1.1 * cluster], [*cluster * (1, -1.1), *cluster * (-1.05, 1)])
    X, y = problem.X, problem.y
    best = solve(problem.replace(X=lifted(X)))
    w = np.asarray(best.w)
    figure, (left, right) = panels(0.5, 2)
    marks.frame(left, (-1.8, -1.8), (1.8, 1.8))
    marks.band(left, marks.grid(left, lambda points: best.decision_function(lifted(points))), 0)
    marks.classes(left, X, y)
    left.set(title=say("Input space", "输入空间"), xlabel="$x_1$", ylabel="$x_2$")

    def on_plane(points: Array) -> Array:
        return np.c_[points, -(points @ w[:2] + best.b) / w[2]] @ CAMERA

    marks.frame(right, (-2.4, -2.2), (2.4, 2.2)).set_axis_off()
    sheet = on_plane(1.6 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]))
    right.fill(*sheet.T, facecolor=(0.85, 0.85, 0.85, 0.7), edgecolor=INK, linewidth=pen(0.7), zorder=2)
    for point, foot, sign in zip(lifted(X) @ CAMERA, on_plane(X), y, strict=True):
        marks.stroke(right, [point, foot], 0.5, color=COLOUR[sign], zorder=2 + sign)
    marks.spots(right, on_plane(X), size=0.25, color=GREY, zorder=2.5)
    marks.classes(right, lifted(X) @ CAMERA, y)
    origin = np.array([-2.2, -1.9])
    for way, name in zip(CAMERA, ("$x_1$", "$x_2$", "$x_1 x_2$"), strict=True):
        marks.arrow(right, origin, origin + 0.7 * way / np.hypot(*way), color=GREY, linewidth=0.6)
        right.text(*origin + 0.92 * way / np.hypot(*way), name, ha="center", va="center")
    right.set_title(say("Feature space, ", "特征空间，") + r"$\phi(x) = (x_1, x_2, x_1 x_2)$")
    return figure


def kernel_gallery() -> Figure:
    """The kernel decides what shapes the boundary can take.

    One data set with C = 10, the curves f = −1, 0, +1, and the support vectors filled. The sigmoid is not an
    inner product here, so its panel shows a point that meets the KKT conditions but need not be the optimum.
    """
    kernels = {
        say("Linear", "线性核") + "  " + r"$x \cdot z$": Linear(),
        say("Quadratic", "二次多项式核") + "  " + r"$(x \cdot z + 1)^2$": Polynomial(2, 1.0, 1.0),
        say("Cubic", "三次多项式核") + "  " + r"$(x \cdot z + 1)^3$": Polynomial(3, 1.0, 1.0),
        say("RBF", "高斯核") + "  " + r"$\exp(-\|x - z\|^2)$": RBF(1.0),
        say("Laplacian", "拉普拉斯核") + "  " + r"$\exp(-\|x - z\|_1)$": Laplacian(1.0),
        say("Sigmoid", "Sigmoid 核") + "  " + r"$\tanh(x \cdot z / 2 - 1)$": SIGMOID,
    }
    figure, axes = panels(0.62, 3, 2, view=MOON_VIEW)
    for ax, (title, kernel) in zip(axes, kernels.items(), strict=True):
        sketch(ax, solve(moons(kernel=kernel), allow_indefinite=True))
        ax.set_title(title, fontsize="small")
    return figure


def gram_spectra() -> Figure:
    """A valid kernel's Gram matrix has no negative eigenvalue, and the sigmoid's has several.

    Both matrices are of the same 16 points. One negative eigenvalue refutes a kernel, but no single matrix
    can confirm one. The scale is logarithmic on each side of zero.
    """
    figure = canvas(0.46)
    axes = figure.subplots(1, 2, sharey=True)
    titles = (
        say("RBF  ", "高斯核  ") + r"$\exp(-\|x - z\|^2)$",
        say("Sigmoid  ", "Sigmoid 核  ") + r"$\tanh(x \cdot z / 2 - 1)$",
    )
    for ax, kernel, title in zip(axes, (RBF(1.0), SIGMOID), titles, strict=True):
        charts.gram_spectrum(ax, moons(8, kernel=kernel)).set_title(title)
        ax.axhspan(-100, 0, color=TINT[-1], linewidth=0, zorder=0)
        ax.label_outer()
    axes[0].set(ylim=(-100, 100), yticks=[-10, -0.1, 0, 0.1, 10])
    axes[0].text(8.5, -0.3, say("none negative", "没有负特征值"), color=ORANGE, ha="center", va="center")
    return figure


def node(ax: Axes, place: Any, text: str, edge: str = INK, face: str = "white") -> None:
    """A unit of the network."""
    shape = {"boxstyle": "round,pad=0.45", "facecolor": face, "edgecolor": edge, "linewidth": pen(0.7)}
    ax.text(place[0], place[1], text, ha="center", va="center", bbox=shape, zorder=5)


def network() -> Figure:
    """A kernel machine is a network with one hidden unit for each support vector.

    Each unit measures how like its support vector the input is, and has the output weight αᵢyᵢ. The numbers
    are those of an RBF machine, trained on twelve points, as it classifies one input.
    """
    problem = separable().replace(kernel=RBF(0.05))
    best, x = solve(problem), np.array([[5.0, 2.0]])
    similarity, f = problem.kernel(problem.X, x).ravel(), best.decision_function(x)[0]
    figure, (ax,) = panels(0.5)
    ax.set(xlim=(-0.8, 10.6), ylim=(-2.5, 2.9))
    ax.set_axis_off()
    inputs, total = [(0, 0.8), (0, -0.8)], (7.5, 0)
    for k, place in enumerate(inputs):
        node(ax, place, f"$x^{{({k + 1})}} = {number(x[0, k])}$")
    for row, height in zip(best.support, np.linspace(1.8, -1.8, len(best.support)), strict=True):
        sign, weight = problem.y[row], best.beta[row]
        for place in inputs:
            marks.stroke(ax, [np.add(place, (0.5, 0)), (2.1, height)], 0.5, color=GREY)
        node(ax, (3.1, height), f"$K(x_{{{row + 1}}}, x) = {similarity[row]:.2f}$", COLOUR[sign], TINT[sign])
        width = 0.5 + 1.5 * abs(weight) / best.alpha.max()
        marks.stroke(ax, [(3.1, height), (5.7, height), total], width, color=COLOUR[sign])
        ax.text(5.2, height + 0.12, f"${weight:+.2f}$", color=COLOUR[sign], ha="center", va="bottom")
    node(ax, total, f"$f = {f:.2f}$")
    marks.arrow(ax, (7.5, -1.5), total, shrinkB=12)
    ax.text(7.5, -1.6, f"$b = {best.b:.2f}$", ha="center", va="top")
    marks.arrow(ax, total, (9.9, 0), shrinkB=14)
    node(ax, (9.9, 0), f"${np.sign(f):+.0f}$", COLOUR[np.sign(f)], TINT[np.sign(f)])
    heads = {0: say("input", "输入"), 3.1: say("kernel units", "核单元"), 5.2: r"$\alpha_i y_i$"}
    for column, head in (heads | {7.5: say("sum", "求和"), 9.9: say("sign", "取符号")}).items():
        ax.text(column, 2.6, head, ha="center")
    return figure


def capacity() -> Figure:
    """A wide margin in a small ball limits what a hyperplane can shatter.

    For data in a ball of radius r, hyperplanes with a margin ρ that is fixed in advance have a VC dimension
    of at most min(⌈r²/ρ²⌉, d) + 1. On the right, three points on a circle take all eight labellings with
    ρ = 3r/4, and no three can with more.
    """
    from .relatives import smallest_ball

    problem = separable()
    best, (centre, radius) = solve(problem), smallest_ball(problem)
    figure = canvas(0.52)
    halves: Any = figure.subfigures(1, 2)
    left, right = halves
    ax = marks.frame(left.subplots(), centre - 1.1 * radius, centre + 1.1 * radius)
    plane.plane(ax, best, 0.85)
    marks.stroke(ax, centre + radius * CIRCLE, color=PURPLE, gid="ball")
    normal, rho = np.asarray(best.w) / best.norm_w, 1 / best.norm_w
    rim = centre + radius * CIRCLE[102]
    edge = problem.X[best.support[:2]].mean(axis=0)
    foot = edge - rho * normal
    marks.arrow(ax, centre, rim, color=PURPLE)
    marks.spots(ax, centre, size=0.5, color=PURPLE)
    marks.stroke(ax, [foot, edge], 1.5, color=GREEN)
    label(ax, "$r$", 0.3 * centre + 0.7 * rim, PURPLE)
    label(ax, r"$\rho$", foot + rho * normal / 2, GREEN)
    left.suptitle(rf"$r = {number(radius)}$,  $\rho = {number(rho)}$", fontsize="medium")

    triangle, cells = CIRCLE[30::40], right.subplots(3, 3).ravel()
    cells[4].set_axis_off()
    cells[4].text(0.5, 0.5, "$2^3 = 8$", ha="center", va="center")
    for cell, signs in zip(np.delete(cells, 4), product((1, -1), repeat=3), strict=True):
        marks.frame(cell, (-1.5, -1.35), (1.5, 1.65))
        marks.classes(cell, triangle, np.array(signs), 0.85)
        if len(set(signs)) == 1:
            cell.set_facecolor(TINT[signs[0]])
        else:
            marks.band(cell, marks.grid(cell, solve(Problem(triangle, signs, np.inf)).decision_function, 2))
    right.suptitle(say("Three points, shattered", "三个点被打散"), fontsize="medium")
    return figure

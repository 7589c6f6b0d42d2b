"""What C and gamma do."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..kernels import RBF
from ..plot import charts, geometry, marks
from ..plot.look import DASHED, GREEN, GREY, INK, ORANGE, PURPLE, canvas, number, pen, say
from ..reference import solve
from .scenes import MOON_VIEW, VIEW, blobs, key_below, moons, panels, sketch, three_in_a_row


def mark_panels(ax: Axes, values: tuple[float, ...]) -> None:
    """Show where on a sweep the panels above it were taken."""
    for value in values:
        ax.axvline(value, color=GREY, linewidth=pen(0.5), linestyle=":")
    ax.set_xticks(values, [f"${number(value)}$" for value in values])


def c_sweep() -> Figure:
    """A larger C narrows the band and leaves fewer support vectors.

    The width never grows with C, but the number of training errors need not fall. Each path on the left is
    one point's α / C, which falls from 1 as the point leaves the band. Support vectors are filled.
    """
    shown = (0.03, 0.3, 30.0)
    figure = canvas(0.62)
    rows: Any = figure.subfigures(2, height_ratios=[1, 1.1])
    axes = np.concatenate([row.subplots(1, 3) for row in rows])
    for ax, C in zip(axes, shown, strict=False):
        sketch(marks.frame(ax, *VIEW), solve(blobs(C)))
        ax.set_title(f"$C = {number(C)}$")
    path = [solve(blobs(C)) for C in np.logspace(-1.8, 1.8, 55)]
    for ax, show in zip(axes[3:], ("alpha", "width", "errors"), strict=True):
        mark_panels(charts.sweep(ax, path, show=show), shown)
        ax.set(title=ax.get_ylabel(), ylabel="")
    axes[3].set_yticks([0, 1])
    return figure


def gamma_sweep() -> Figure:
    """A small γ underfits and a large one memorises, and both need many support vectors.

    The RBF kernel exp(−γ‖x − z‖²) on two moons, with C = 10. The count of support vectors, which are the
    filled points, is U-shaped in γ.
    """
    shown = (0.01, 1.0, 30.0)
    figure = canvas(0.6)
    axes = figure.subplot_mosaic("abc;ddd", height_ratios=[1.15, 1])
    for name, gamma in zip("abc", shown, strict=True):
        sketch(marks.frame(axes[name], *MOON_VIEW), solve(moons(kernel=RBF(gamma))))
        axes[name].set_title(rf"$\gamma = {number(gamma)}$")
    path = [solve(moons(kernel=RBF(gamma))) for gamma in np.logspace(-3, 3, 37)]
    mark_panels(charts.sweep(axes["d"], path, over="gamma"), shown)
    axes["d"].set_xlim(1e-3, 1e3)
    return figure


def wide_rbf() -> Figure:
    """A wide RBF kernel tends to the linear one only if C grows as 1 / (2γ).

    The points 0−, 1+, 2+. With C fixed, f flattens towards the larger class as γ falls. With C rescaled, f
    tends to the linear machine's, which has C = 10.
    """
    C, x = 10.0, np.linspace(-0.6, 2.6, 81)[:, None]
    problem = three_in_a_row(C)
    figure, axes = panels(0.52, 2)
    curves = [(1.0, PURPLE, (0, (1, 1))), (0.05, GREEN, DASHED), (0.001, INK, "solid")]
    for ax, rescaled in zip(axes, (False, True), strict=True):
        ax.plot(
            x,
            solve(problem).decision_function(x),
            color="#d5d5d5",
            linewidth=pen(4),
            label=say("linear", "线性核"),
        )
        for gamma, colour, dashes in curves:
            best = solve(problem.replace(kernel=RBF(gamma), C=C / (2 * gamma) if rescaled else C))
            ax.plot(
                x, best.decision_function(x), color=colour, linestyle=dashes, label=rf"$\gamma = {gamma:g}$"
            )
        marks.classes(ax, geometry.positions(problem), problem.y)
        ax.axhline(0, color=GREY, linewidth=pen(0.4), zorder=0)
        ax.set(xlim=(-0.6, 2.6), ylim=(-2.2, 3.6), xticks=range(3), yticks=[-1, 0, 1, 3], xlabel="$x$")
    axes[0].set(title=say("Fixed ", "固定 ") + f"$C = {C:g}$", ylabel="$f(x)$")
    axes[1].set_title(say("Rescaled ", "缩放 ") + rf"$C = {C:g} / (2\gamma)$")
    key_below(figure, axes[0], 4)
    return figure


def c_gamma_grid() -> Figure:
    """C and γ trade against each other, so they are tuned together.

    The percentage of 1,000 fresh points that are misclassified, after training on 60 points of two noisy
    moons. The least error is framed.
    """
    training, validation = moons(30, 0.28), moons(500, 0.28, seed=4)
    Cs, gammas = np.logspace(-1, 4, 6), np.logspace(-3, 3, 7)
    errors = np.zeros((len(Cs), len(gammas)))
    for row, column in np.ndindex(errors.shape):
        best = solve(training.replace(C=Cs[row], kernel=RBF(gammas[column])))
        errors[row, column] = 100 * np.mean(best.predict(validation.X) != validation.y)

    figure, (ax,) = panels(0.58, width=0.72)
    shade = np.log(errors / errors.min()) / np.log(errors.max() / errors.min())
    ax.pcolormesh(*(np.arange(size + 1) - 0.5 for size in errors.shape[::-1]), shade, cmap="Blues", vmax=1.1)
    for (row, column), error in np.ndenumerate(errors):
        colour = "white" if shade[row, column] > 0.62 else INK
        ax.text(column, row, f"${error:.1f}$", ha="center", va="center", color=colour)
    for row, column in np.argwhere(errors == errors.min()):
        ax.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, color=ORANGE, linewidth=pen(1.5)))
    for axis, values in ((ax.xaxis, gammas), (ax.yaxis, Cs)):
        axis.set_ticks(range(len(values)), [f"$10^{{{np.log10(value):.0f}}}$" for value in values])
    ax.set(xlabel=r"$\gamma$", ylabel="$C$", title=say("Validation error (%)", "验证误差（%）"))
    ax.spines[:].set_visible(False)
    return figure

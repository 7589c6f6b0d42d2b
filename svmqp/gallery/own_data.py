"""A finished figure of any problem: what `svmqp plot` draws."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import plot
from ..errors import InputError
from ..inputs import check_choice
from ..kernels.definitions import Scaled
from ..plot.geometry import drawable
from ..plot.look import say
from ..plot.marks import class_name
from ..problem import Problem
from ..solution import Solution
from ..solvers.textbook import textbook_smo
from .scenes import panels

VIEWS = ("solution", "margins", "spectrum", "convergence", "c-sweep", "gamma-sweep")
FACTORS = np.logspace(-2, 2, 17)  # a sweep's multiples of the problem's own value
MOST_STEPS = 2_000

Solver = Callable[[Problem], Solution]


def choose(problem: Problem, view: str | None) -> str:
    """The view that was asked for, if the problem has it, or else the one that suits the problem."""
    if view is None:
        return "solution" if drawable(problem) else "margins"
    view = check_choice("--show", view.lower().replace("_", "-"), VIEWS)
    if view == "solution" and not drawable(problem):
        raise InputError(f"This does not fit in a plane: {problem}. Use --features, or --show margins.")
    if view == "gamma-sweep" and not isinstance(problem.kernel, Scaled):
        raise InputError(f"The {problem.kernel} kernel has no gamma to sweep. Try --kernel rbf.")
    if view == "c-sweep" and (problem.hard or problem.model in ("nu_svc", "one_class")):
        raise InputError(f"A sweep over C starts from a finite C, and this has none: {problem}.")
    return view


def draw(
    problem: Problem, view: str, solve: Solver, names: Sequence[str] | None, classes: Sequence[str] | None
) -> Figure:
    """The view, with a key. `names` are the axes' titles, and `classes` the names of -1 and +1."""
    if view.endswith("sweep"):
        return swept(problem, view, solve)
    figure, (ax,) = panels(0.62)
    if view == "solution":
        plot.solution(ax, solve(problem), names=names)
    elif view == "margins":
        plot.margins(ax, solve(problem))
    elif view == "spectrum":
        plot.gram_spectrum(ax, problem)
    else:
        converging(ax, problem)
    if classes:
        entries = {"class-1": class_name(-1, classes[0]), "class+1": class_name(1, classes[1])}
        for line in ax.lines:
            line.set_label(entries.get(str(line.get_gid()), line.get_label()))
    plot.legend(ax)
    return figure


def converging(ax: Axes, problem: Problem) -> None:
    steps = list(islice(textbook_smo(problem), MOST_STEPS + 1))
    plot.convergence(ax, problem, steps[:MOST_STEPS])
    if len(steps) > MOST_STEPS:
        ax.set_title(say(f"The first {MOST_STEPS:,} steps", f"前 {MOST_STEPS} 步"))


def swept(problem: Problem, view: str, solve: Solver) -> Figure:
    kernel = problem.kernel
    variants: list[dict[str, Any]]
    if view == "gamma-sweep" and isinstance(kernel, Scaled):
        over, variants = "gamma", [{"kernel": replace(kernel, gamma=kernel.gamma * k)} for k in FACTORS]
    else:
        over, variants = "C", [{"C": problem.C * k} for k in FACTORS]
    path = [solve(problem.replace(**changes)) for changes in variants]
    shown = ("support", "width", "errors") if problem.model == "svc" else ("support",)
    figure, axes = panels(0.36, len(shown))
    for ax, show in zip(axes, shown, strict=True):
        plot.sweep(ax, path, over=over, show=show)
    return figure

"""The figures of a course on support vector machines. Each one solves its problem, then draws it.

A figure is a function that returns a Matplotlib figure, or a list of frames. Its docstring is its caption.
"""

import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..inputs import check_choice
from ..io.files import StrPath, write_whole
from ..plot import files, look
from . import duality, hard, kernels, smo, soft, tuning

CHAPTERS: dict[str, list[Callable[[], Any]]] = {
    "Hard margin": [
        hard.candidates,
        hard.distance,
        hard.rescaling,
        hard.hard_margin,
        duality.worked_example,
        duality.lagrangian,
        hard.sparsity,
    ],
    "Soft margin": [
        soft.outlier,
        soft.slack,
        duality.kkt_staircase,
        soft.losses,
        tuning.c_sweep,
        duality.flat_b,
        soft.penalties,
    ],
    "Kernels": [
        kernels.lifting,
        kernels.kernel_gallery,
        kernels.gram_spectra,
        tuning.gamma_sweep,
        tuning.wide_rbf,
        tuning.c_gamma_grid,
        kernels.network,
        kernels.capacity,
    ],
    "SMO": [smo.smo_boxes, smo.smo_parabola, smo.smo_frames, smo.convergence, smo.coordinate_ascent],
}


def name_of(draw: Callable[[], Any]) -> str:
    return draw.__name__.replace("_", "-")


FIGURES = {name_of(draw): draw for chapter in CHAPTERS.values() for draw in chapter}


def find(name: str) -> str:
    """The figure that a name or a number from 1 stands for."""
    numbers = {str(number): key for number, key in enumerate(FIGURES, 1)}
    key = numbers.get(name.lstrip("0"), name.strip().lower().replace("_", "-"))
    if key not in FIGURES:
        raise InputError(f"There is no figure {name!r}. The figures are: {', '.join(FIGURES)}.")
    return key


def caption(name: str) -> tuple[str, str]:
    """A figure's point in one line, and the rest of its caption."""
    point, _, rest = (inspect.getdoc(FIGURES[name]) or "").partition("\n\n")
    return point, rest


def build(
    name: str, folder: StrPath, *, form: str = "pdf", style: str = "print", lang: str = "en"
) -> list[Path]:
    """Write a figure into the folder, and return its files. Frames are numbered, and come with a GIF."""
    name, form = find(name), check_choice("format", form, files.FORMATS)
    with look.style(style, lang=lang):
        drawn = FIGURES[name]()
        if isinstance(drawn, list):
            contents = {f"{name}-{k}.{form}": file for k, file in enumerate(files.render(drawn, form), 1)}
            contents[f"{name}.gif"] = files.gif(drawn)
        else:
            contents = {f"{name}.{form}": files.render([drawn], form)[0]}
    for file, content in contents.items():
        write_whole(Path(folder, file), content)
    return [Path(folder, file) for file in contents]


def index() -> Iterator[str]:
    """The paragraphs of a Markdown page that shows the SVG files with their captions."""
    yield "# Figures"
    yield (
        "`svmqp figure NAME` draws any of these as PDF, SVG, PNG or PGF, for print or slides, in English or\n"
        "Chinese; see [the manual](../docs/figures.md). `python -m svmqp.gallery figures` writes this folder."
    )
    yield (
        "Blue discs are the class +1, and orange squares the class −1. The solid line is f = 0, and the\n"
        "dashed lines are f = ±1. In a solution, a hollow point has α = 0 and a filled one is a support\n"
        "vector. Where there are rings, they mark the free support vectors, 0 < α < C."
    )
    for title, chapter in CHAPTERS.items():
        yield f"## {title}"
        for name in map(name_of, chapter):
            point, rest = caption(name)
            yield f"### {list(FIGURES).index(name) + 1}. `{name}`"
            yield f"![{point}]({name}.{'gif' if FIGURES[name] is smo.smo_frames else 'svg'})"
            yield f"**{point}**\n{rest}"

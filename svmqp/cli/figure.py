"""The commands that draw: the gallery, and the user's own data."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .options import DEFAULT_TOL, AllowIndefinite, Method, ProblemOptions, Tol, with_problem_options
from .output import showing_witnesses, working

FOLDER = Path("svmqp-figures")  # not "figures", where a user's notes keep their own

Style = Annotated[str, typer.Option(metavar="NAME", help="print or slides.")]
Language = Annotated[str, typer.Option(metavar="CODE", help="The labels' language: en or zh.")]


def figure(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Names or numbers. All if left out.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")] = FOLDER,
    form: Annotated[str, typer.Option("--format", metavar="NAME", help="pdf, svg, png or pgf.")] = "pdf",
    style: Style = "print",
    lang: Language = "en",
    list_names: Annotated[bool, typer.Option("--list", help="Show each figure's name and point.")] = False,
) -> None:
    """Draw the figures of a course on SVMs, for notes or slides."""
    from .. import gallery

    if list_names:
        for number, name in enumerate(gallery.FIGURES, 1):
            typer.echo(f"{number:2} {name:<18} {gallery.caption(name)[0]}")
        return
    for name in [gallery.find(name) for name in names or gallery.FIGURES]:
        for path in gallery.build(name, out, form=form.lower(), style=style.lower(), lang=lang.lower()):
            typer.echo(path)


@with_problem_options
def plot(
    options: ProblemOptions,
    show: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="solution (default, if it fits in a plane), margins (default otherwise), spectrum, "
            "convergence, c-sweep or gamma-sweep.",
        ),
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="PATH", help="A file, or a folder in which to write DATA-SHOW.pdf.")
    ] = Path(),
    form: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="NAME", help="pdf, svg, png or pgf. Default: as --out ends, or pdf."
        ),
    ] = None,
    style: Style = "print",
    lang: Language = "en",
    method: Method = "auto",
    tol: Tol = DEFAULT_TOL,
    allow_indefinite: AllowIndefinite = False,
) -> None:
    """Solve an SVM and draw it."""
    from .. import reference
    from ..gallery import own_data
    from ..plot import files, look
    from .task import load

    task = load(options)
    problem = task.problem()
    view = own_data.choose(problem, show)
    path = _destination(out, form and form.lower(), f"{Path(options.data).stem}-{view}")
    solve = partial(reference.solve, method=method, tol=tol, allow_indefinite=allow_indefinite)
    columns = [*task.dataset.features[:2], task.dataset.label if problem.regression else None]
    titles = [name for name in columns[:2] if isinstance(name, str)]  # A LIBSVM file's columns have no names.
    with look.style(style.lower(), lang=lang.lower()):
        typer.echo(task.heading(problem))
        with showing_witnesses(None), working("Solving and drawing"):
            drawn = own_data.draw(problem, view, solve, titles, task.dataset.classes)
            files.save(drawn, path)
    typer.echo(f"{'Figure':10}{path}")


def _destination(out: Path, form: str | None, stem: str) -> Path:
    """The file that --out and --format name between them."""
    from ..inputs import check_choice
    from ..plot.files import FORMATS

    if out.is_dir() or not out.suffix:
        return out / f"{stem}.{check_choice('--format', form or 'pdf', FORMATS)}"
    ending = check_choice("the ending of --out", out.suffix[1:].lower(), FORMATS)
    if form not in (None, ending):
        raise InputError(f"--out ends in .{ending}, but --format is {form}. Leave --format out.")
    return out

"""The commands that check a user's own formulas."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError

# A formula may start with a minus, and must not then be searched for options such as -h.
SETTINGS = {"formula": {"ignore_unknown_options": True, "help_option_names": ["--help"]}}
MAX_NOTES_BYTES = 4 * 2**20
# From the best verdict to the worst: notes exit with the status of their worst.
_STATUS = {"right": 0, "undecided": 3, "unreadable": 2, "wrong": 1}


def formula(
    name: Annotated[str | None, typer.Argument(help="Which formula this should be; see --list.")] = None,
    latex: Annotated[str | None, typer.Argument(help="The formula, in single quotes.")] = None,
    alias: Annotated[
        list[str] | None, typer.Option(help="Another book's letter, such as t=y, or its sign, such as b=-b.")
    ] = None,
    list_names: Annotated[bool, typer.Option("--list", help="Show each name with its formula.")] = False,
) -> None:
    """Prove a LaTeX formula from your notes right, or refute it with a tiny counterexample.

    Exit status: 0 right, 1 wrong, 2 unreadable, 3 undecided.
    """
    from ..symbolic.checker import check_formula
    from ..symbolic.references import REFERENCES
    from ..symbolic.tex import UnreadableError, point_at

    if list_names:
        for key, reference in REFERENCES.items():
            typer.echo(f"{key:<18} {reference.latex}")
        return
    if name is None or latex is None:
        raise InputError(
            "Give a name and a formula, as in: svmqp formula smo-eta 'K_{11} + K_{22} - 2 K_{12}'"
        )
    try:
        report = check_formula(name, latex, aliases=alias or ())
    except UnreadableError as error:
        where = f"character {error.position + 1}"
        raise InputError(f"cannot read {where}: {error}\n{point_at(latex, error.position)}") from None
    typer.echo(report)
    raise typer.Exit(_STATUS[report.verdict])


def notes(file: Annotated[Path, typer.Argument(help="A .tex or .md file.")]) -> None:
    """Check each formula in your notes that a comment names, such as `% svmqp: dual-objective`.

    Exit status: 0 all are right, 1 one is wrong, else 2 one is unreadable, else 3 one is undecided.
    """
    from ..io.files import read_text
    from ..symbolic.notes import check_notes

    markdown = file.suffix.lower() in (".md", ".markdown", ".qmd", ".rmd")
    findings = check_notes(read_text(file, limit=MAX_NOTES_BYTES), markdown=markdown)
    if not findings:
        comment = "<!-- svmqp: dual-objective -->" if markdown else "% svmqp: dual-objective"
        raise InputError(f"{file} has no marked formula. Put a comment such as {comment} before each.")
    for finding in findings:
        typer.echo(f"{file}:{finding.line}: {finding.name}: {finding.text}")
    counts = Counter(finding.verdict for finding in findings)
    verdicts = [verdict for verdict in _STATUS if counts[verdict]]
    typer.echo(", ".join(f"{counts[verdict]} {verdict}" for verdict in verdicts))
    raise typer.Exit(_STATUS[verdicts[-1]])

"""The command that checks and writes the derivations."""

from pathlib import Path
from typing import Annotated

import typer


def derive(
    name: Annotated[
        str | None, typer.Argument(help="One chapter; see --list. All of them if left out.")
    ] = None,
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = Path("derivations"),
    list_names: Annotated[bool, typer.Option("--list", help="Show the chapters' names.")] = False,
) -> None:
    """Check the derivations step by step, and write them as Markdown and LaTeX."""
    from ..derivations import NAMES, chapter, write

    if list_names:
        for key in NAMES:
            typer.echo(f"{key:<18} {chapter(key).title}")
        return
    for path in write(out, [name] if name else NAMES):
        typer.echo(path)

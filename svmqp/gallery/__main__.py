"""`python -m svmqp.gallery FOLDER` writes the gallery as SVG, with its index page."""

from pathlib import Path

import typer

from ..io.files import write_whole
from . import FIGURES, build, index


def main(folder: Path) -> None:
    """Write every figure as SVG, and README.md, into FOLDER."""
    for name in FIGURES:
        build(name, folder, form="svg")
    write_whole(folder / "README.md", "\n\n".join(index()) + "\n")


if __name__ == "__main__":
    typer.run(main)

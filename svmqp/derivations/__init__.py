"""Derivations of the SVM in which a machine checks each step before it is printed."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from ..errors import InputError
from ..io.files import read_text, write_whole
from .rendering import STAMP, as_latex, as_markdown
from .steps import Chapter

NAMES = (
    "margins",
    "hard-margin-dual",
    "worked-example",
    "hinge-loss",
    "soft-margin-dual",
    "duality-gap",
    "kernels",
    "smo",
    "claims",
)

_INDEX = """<!-- {stamp} -->

# Derivations

`svmqp derive` writes these pages, each with a LaTeX twin. Every displayed formula is the very text that was
parsed and checked, and the note under it says how. The prose between formulas is not checked.

{chapters}

| Note | Meaning |
| --- | --- |
| Definition | Later steps substitute it. There is nothing to check. |
| Proved for all n and d | Both sides have the same normal form, for any number of points and of features. |
| Proved by z3 | A statement about real numbers: z3 shows that no counterexample exists. |
| Tested exactly | True on the stated example, in rational arithmetic. This is a test and no proof. |
| Ball arithmetic | Computed with rigorous error bounds; each digit shown is correctly rounded. |
"""


def chapter(name: str) -> Chapter:
    """The chapter of this name, one of NAMES."""
    if name not in NAMES:
        raise InputError(f"No chapter is named {name!r}. The names are {', '.join(NAMES)}.")
    return import_module(f".chapters.{name.replace('-', '_')}", __name__).CHAPTER


def render(names: Iterable[str] = NAMES) -> dict[str, str]:
    """Check the chapters, and give the text of each file by its name. All of them come with an index."""
    files: dict[str, str] = {}
    for name in names:
        blocks = list(chapter(name).checked_blocks())
        files |= {f"{name}.md": as_markdown(blocks), f"{name}.tex": as_latex(blocks)}
    if len(files) == 2 * len(NAMES):
        links = (f"{k}. [{chapter(name).title}]({name}.md)" for k, name in enumerate(NAMES, 1))
        files["README.md"] = _INDEX.format(stamp=STAMP, chapters="\n".join(links))
    return files


def write(folder: Path, names: Iterable[str] = NAMES) -> list[Path]:
    """Check the chapters and write their files. A writer's own smo.tex or README.md is never replaced."""
    files = {folder / name: text for name, text in render(names).items()}
    for path in files:
        if path.is_file() and STAMP not in read_text(path).partition("\n")[0]:
            raise InputError(f"{path} was not written by svmqp derive. Move it, or choose another folder.")
    for path, text in files.items():
        write_whole(path, text)
    return list(files)

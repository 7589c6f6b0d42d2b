"""Checked blocks as Markdown that GitHub displays, or as a LaTeX document."""

import re
import textwrap
from collections.abc import Iterable

from .steps import Block

STAMP = "Written by svmqp derive, which replaces this file each time."

_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{amsmath, amssymb}
\usepackage[margin=25mm]{geometry}
\newcommand{\lt}{<}
\newcommand{\gt}{>}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\sloppy
\begin{document}"""

# How each kind of block is written. The @ stands for its content.
_MARKDOWN = {
    "title": "# @",
    "heading": "## @",
    "text": "@",
    "note": "> @",
    "marker": "<!-- svmqp: @ -->",
    "math": "```math\n@\n```",
    "code": "```python\n@\n```",
}
_LATEX = {
    "title": r"\section*{@}",
    "heading": r"\subsection*{@}",
    "text": "@",
    "note": r"{\small\itshape @\par}",
    "marker": "% svmqp: @",
    "math": "\\[\n@\n\\]",
    "code": "\\begin{verbatim}\n@\n\\end{verbatim}",
}
_VERBATIM = ("math", "code")


def _unindented(text: str) -> str:
    return "\n".join(line.strip() for line in text.splitlines())


def _markdown_text(text: str) -> str:
    # Between $` and `$, GitHub leaves underscores and backslashes alone.
    return re.sub(r"\$(.+?)\$", r"$`\1`$", text)


def _markdown(block: Block) -> str:
    kind, content = block
    if kind == "table":
        header, *rows = content
        lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
        return "\n".join(map(_markdown_text, lines))
    return _MARKDOWN[kind].replace(
        "@", _unindented(content) if kind in _VERBATIM else _markdown_text(content)
    )


def _latex_text(text: str) -> str:
    text = re.sub(r"`(.+?)`", lambda code: r"\texttt{" + code[1].replace("_", r"\_") + "}", text)
    return re.sub(r"\*\*(.+?)\*\*", r"\\textbf{\1}", text)


def _latex(block: Block) -> str:
    kind, content = block
    if kind == "table":
        header, *rows = (" & ".join(row) + r" \\" for row in content)
        tabular = rf"\begin{{tabular}}{{{'c' * len(content[0])}}}"
        return "\n".join(
            [r"\begin{center}", tabular, header + r" \hline", *rows, r"\end{tabular}\end{center}"]
        )
    if kind in _VERBATIM:
        return _LATEX[kind].replace("@", _unindented(content))
    text = _LATEX[kind].replace("@", _latex_text(content))
    return textwrap.fill(text, 110, break_long_words=False, break_on_hyphens=False)


def as_markdown(blocks: Iterable[Block]) -> str:
    """A Markdown page."""
    return "\n\n".join([f"<!-- {STAMP} -->", *map(_markdown, blocks)]) + "\n"


def as_latex(blocks: Iterable[Block]) -> str:
    """A whole document for pdflatex."""
    return "\n\n".join([f"% {STAMP}", _PREAMBLE, *map(_latex, blocks), r"\end{document}"]) + "\n"

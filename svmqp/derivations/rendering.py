"""Checked blocks as Markdown that GitHub displays, or as a LaTeX document."""

import re
import textwrap
from collections.abc import Iterable

from .steps import Block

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


def _display(latex: str) -> str:
    lines = "\n".join(line.strip() for line in latex.strip().splitlines())
    environment = "aligned" if "&" in latex else "gathered"
    return f"\\begin{{{environment}}}\n{lines}\n\\end{{{environment}}}" if r"\\" in latex else lines


def _markdown_text(text: str) -> str:
    # Between $` and `$, GitHub leaves underscores and backslashes alone.
    return re.sub(r"\$(.+?)\$", r"$`\1`$", text)


def _markdown(block: Block) -> str:
    kind, content = block
    if kind == "table":
        header, *rows = content
        return "\n".join(
            _markdown_text(f"| {' | '.join(row)} |") for row in (header, ["---"] * len(header), *rows)
        )
    if kind in ("math", "code"):
        return f"```math\n{_display(content)}\n```" if kind == "math" else f"```python\n{content}\n```"
    template = {
        "title": "# {}",
        "heading": "## {}",
        "note": "> {}",
        "marker": "<!-- svmqp: {} -->",
        "text": "{}",
    }
    return template[kind].format(_markdown_text(content))


def _latex_text(text: str) -> str:
    text = re.sub(r"`(.+?)`", lambda code: r"\texttt{" + code[1].replace("_", r"\_") + "}", text)
    return re.sub(r"\*\*(.+?)\*\*", r"\\textbf{\1}", text)


def _latex(block: Block) -> str:
    kind, content = block
    if kind == "table":
        header, *rows = (" & ".join(row) + r" \\" for row in content)
        lines = [
            rf"\begin{{tabular}}{{{'c' * len(content[0])}}}",
            header + r" \hline",
            *rows,
            r"\end{tabular}",
        ]
        return "\n".join([r"\begin{center}", *lines, r"\end{center}"])
    if kind == "math":
        return f"\\[\n{_display(content)}\n\\]"
    if kind == "code":
        return f"\\begin{{verbatim}}\n{content}\n\\end{{verbatim}}"
    if kind == "marker":
        return f"% svmqp: {content}"
    template = {
        "title": r"\section*{@}",
        "heading": r"\subsection*{@}",
        "note": r"{\small\itshape @\par}",
        "text": "@",
    }
    text = template[kind].replace("@", _latex_text(content))
    return textwrap.fill(text, 110, break_long_words=False, break_on_hyphens=False)


def as_markdown(blocks: Iterable[Block]) -> str:
    """A Markdown page."""
    return "\n\n".join(map(_markdown, blocks)) + "\n"


def as_latex(blocks: Iterable[Block]) -> str:
    """A whole document for pdflatex."""
    return "\n\n".join([_PREAMBLE, *map(_latex, blocks), r"\end{document}"]) + "\n"

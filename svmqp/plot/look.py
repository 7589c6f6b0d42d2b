"""The one visual language: colours, shapes, type, and the language of the labels."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import matplotlib.style
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..inputs import check_choice
from .fonts import require_chinese

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, PURPLE = "#0072b2", "#d55e00", "#00805e", "#b0508a"
INK, SLATE, GREY, PALE = "#1a1a1a", "#555555", "#808080", "#e4e4e4"
COLOUR = {1: BLUE, -1: ORANGE}
TINT = {1: "#e1eef7", -1: "#fcebdd"}
SHAPE = {1: "o", -1: "s"}
DASHED = (0, (4, 2.5))

Options = dict[str, Any]  # keyword arguments for Matplotlib

LANGUAGES = ("en", "zh")
LONGEST_NAME = 48

COMMON = {
    "mathtext.fontset": "cm",
    "axes.formatter.use_mathtext": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": SLATE,
    "axes.linewidth": 0.6,
    "axes.titlesize": "medium",
    "legend.frameon": False,
    "legend.handlelength": 1.6,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.2,
    **{f"{axis}tick.labelsize": "small" for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
    **{f"{axis}tick.major.size": 2.5 for axis in "xy"},
}
STYLES = {
    "print": {
        "font.family": "cmr10",
        "font.size": 9.5,
        "figure.figsize": (5.5, 3.4),
        "lines.linewidth": 1.2,
        "lines.markersize": 5.0,
    },
    "slides": {
        "font.family": "cmss10",
        "font.size": 11.5,
        "figure.figsize": (6.0, 3.4),
        "lines.linewidth": 1.7,
        "lines.markersize": 6.0,
    },
}

language: ContextVar[str] = ContextVar("language", default="en")


@contextmanager
def style(name: str = "print", *, lang: str = "en") -> Iterator[None]:
    """Within the block, figures are in the style "print" or "slides", and labelled in "en" or "zh".

    Matplotlib's settings are as they were once the block ends.
    """
    settings = COMMON | STYLES[check_choice("style", name, tuple(STYLES))]
    if check_choice("lang", lang, LANGUAGES) == "zh":
        require_chinese()
    token = language.set(lang)
    try:
        with matplotlib.style.context(["default", settings]):
            yield
    finally:
        language.reset(token)


def say(english: str, chinese: str) -> str:
    """The wording in the current language."""
    return chinese if language.get() == "zh" else english


def verbatim(name: Any) -> str:
    """A user's label or column name, on one line and with no dollar sign that could open a formula."""
    text = f"{name:.15g}" if isinstance(name, float) else str(name)
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return (text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 3] + "...").replace("$", r"\$")


def number(value: float, digits: int = 3) -> str:
    """A number for use inside a formula."""
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    if not exponent:
        return mantissa.replace("inf", r"\infty")
    if 0 < int(exponent) < 4:
        return f"{value:.0f}"
    return ("" if mantissa == "1" else rf"{mantissa}\times") + f"10^{{{int(exponent)}}}"


def pen(share: float) -> float:
    """A line width, as a share of the style's."""
    return share * rcParams["lines.linewidth"]


def dot(share: float) -> float:
    """A marker size, as a share of the style's."""
    return share * rcParams["lines.markersize"]


def canvas(height: float, width: float = 1.0) -> Figure:
    """A figure that pyplot does not know of. Its sides are given as shares of the style's text column."""
    column = rcParams["figure.figsize"][0]
    return Figure((width * column, height * column), layout="constrained")


def legend(ax: Axes) -> Axes:
    """Explain the marks in a key to the right of the Axes, where it covers no data."""
    key = ax.legend(loc="center left", bbox_to_anchor=(1.02, 0.5), borderaxespad=0)
    for text in key.get_texts():
        text.set_usetex(False)  # class names are the user's text, not TeX
    return ax

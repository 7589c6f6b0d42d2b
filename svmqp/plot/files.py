"""Figures as files: cropped, with real fonts, and with no date or random name in them."""

import io
import logging
import re
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_pgf import RendererPgf
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from ..inputs import check_choice
from ..io.files import StrPath, write_whole
from .fonts import all_letters

FORMATS = ("pdf", "svg", "png", "pgf")
SETTINGS: Any = {"pdf.fonttype": 42, "svg.fonttype": "path", "svg.hashsalt": "svmqp", "pgf.rcfonts": False}
UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
BORDER = 0.03  # inches
PNG_DPI, GIF_WIDTH, GIF_MILLISECONDS = 200, 800, 1500

TEX = {sign: "\\" + sign for sign in "#$%&_{}"} | {"−": "$-$", "-": "-{}"}
TEX |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
TEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}


def save(figure: Figure, path: StrPath) -> None:
    """Write the figure, cropped to its content, in the format that the name ends in: pdf, svg, png or pgf."""
    form = check_choice("the file's ending", Path(path).suffix.lower().removeprefix("."), FORMATS)
    write_whole(path, render([figure], form)[0])


def render(frames: Sequence[Figure], form: str) -> list[bytes]:
    """The file of each frame. They share one crop, so that nothing jumps from one to the next."""
    with matplotlib.rc_context(SETTINGS), ExitStack() as stack:
        # The Computer Modern files have no valid date, which fontTools would report for each PDF.
        dates = logging.getLogger("fontTools.ttLib.tables._h_e_a_d")
        stack.callback(dates.setLevel, dates.level)
        dates.setLevel(logging.ERROR)
        for figure in frames:
            stack.enter_context(all_letters(figure))
            if engine := figure.get_layout_engine():  # lay out once, so that the crop stays true
                engine.execute(figure)
                stack.callback(figure.set_layout_engine, engine)
                figure.set_layout_engine("none")
        crop = Bbox.union([figure.get_tightbbox() for figure in frames]).padded(BORDER)
        return [pgf(figure, crop) if form == "pgf" else image(figure, crop, form) for figure in frames]


def image(figure: Figure, crop: Bbox, form: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=form, dpi=PNG_DPI, bbox_inches=crop, metadata=UNDATED[form])
    return compact(file.getvalue()) if form == "svg" else file.getvalue()


def compact(svg: bytes) -> bytes:
    """The SVG without indentation, and with its outlines to a hundredth of a point."""

    def shorten(outline: re.Match[bytes]) -> bytes:
        return b" ".join(re.sub(rb"(\.\d\d)\d+", rb"\1", outline[0]).split())

    return re.sub(rb"\n +", b"\n", re.sub(rb'<path (id="[^"]*" )?d="[^"]*"', shorten, svg))


class Pgf(RendererPgf):
    """Matplotlib's PGF writer, except that it needs no TeX to measure text, and keeps plain text plain."""

    get_text_width_height_descent = RendererBase.get_text_width_height_descent

    def draw_text(
        self, gc: Any, x: Any, y: Any, s: str, prop: Any, angle: Any, ismath: Any = False, mtext: Any = None
    ) -> None:
        tex = s if ismath else s.translate(str.maketrans(TEX))
        super().draw_text(gc, x, y, tex, prop, angle, ismath, mtext)


def pgf(figure: Figure, crop: Bbox) -> bytes:
    file = io.StringIO()
    corners = "".join(rf"{{\pgfqpoint{{{x:f}in}}{{{y:f}in}}}}" for x, y in crop.get_points())
    file.write("%% Needs \\usepackage{pgf}. The text takes the document's fonts.\n")
    file.write("\\begingroup\\makeatletter\\def\\mathdefault#1{#1}%\n")
    file.write("\\providecommand\\dfrac[2]{{\\displaystyle\\frac{#1}{#2}}}%\n\\begin{pgfpicture}%\n")
    file.write(f"\\pgfpathrectanglecorners{corners}\\pgfusepath{{use as bounding box}}%\n")
    backed = figure.get_frameon()
    figure.set_frameon(False)  # the white sheet reaches past the crop, and would cover the document's text
    figure.draw(Pgf(figure, file))
    figure.set_frameon(backed)
    file.write("\\end{pgfpicture}%\n\\endgroup%\n")
    return file.getvalue().encode()


def gif(frames: Sequence[Figure]) -> bytes:
    """The frames as an animation that rests on the last one."""
    images = [Image.open(io.BytesIO(png)).convert("RGB") for png in render(frames, "png")]
    size = GIF_WIDTH, round(GIF_WIDTH * images[0].height / images[0].width)
    first, *rest = (image.resize(size, Image.Resampling.BOX) for image in images)
    durations = [GIF_MILLISECONDS] * len(rest) + [3 * GIF_MILLISECONDS]
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()

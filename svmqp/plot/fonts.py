"""Letters that Computer Modern lacks: Chinese, and whatever is in a user's labels.

Matplotlib has no font fallback in a text that holds a formula, and it embeds OpenType fonts such as
Noto CJK in a PDF as if they were TrueType, which is invalid. So such texts are set in a small TrueType
font that is put together from the outlines that they need.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import cbook, get_cachedir
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path as Outline
from matplotlib.text import Text

from ..errors import InputError

SERIF = ["Noto Serif CJK SC", "Noto Serif SC", "Source Han Serif SC", "Songti SC", "SimSun", "FandolSong"]
SANS = ["Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei", "SimHei"]
OTHERS = ["WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "Noto Sans CJK JP", "Droid Sans Fallback"]
MISPLACED = set('"<>\\_{|}^~`')  # TeX's fonts hold other signs at these places
EM = 1000


def chinese_fonts(*, sans: bool = False) -> list[str]:
    """The names of the installed fonts that are made for Chinese, best match first."""
    installed = {font.name for font in fontManager.ttflist}
    return [name for name in [*(SANS + SERIF if sans else SERIF + SANS), *OTHERS] if name in installed]


def require_chinese() -> None:
    """Refuse to draw Chinese as empty boxes."""
    if not chinese_fonts():
        raise InputError(
            "Chinese labels need a CJK font, and Matplotlib knows of none. Install one, such as Noto CJK (on "
            f"Debian: apt install fonts-noto-cjk), then delete the file fontlist-*.json in {get_cachedir()}."
        )


def has(font: FT2Font, letter: str) -> bool:
    return bool(font.get_char_index(ord(letter))) and not (
        font.family_name.startswith("cm") and (letter in MISPLACED or not letter.isascii())
    )


def lenders(own: FT2Font) -> Iterator[FT2Font]:
    """The fonts in which a letter is sought, best match first."""
    sans = "Sans" in own.family_name or own.family_name == "cmss10"
    yield own
    rest = sorted({font.name for font in fontManager.ttflist if not font.name.startswith("Last Resort")})
    for name in [*["STIXGeneral"] * (not sans), "DejaVu Sans", *chinese_fonts(sans=sans), *rest]:
        yield get_font(findfont(FontProperties(family=[name])))


def glyph(own: FT2Font, letter: str) -> tuple[Any, int]:
    """A letter's TrueType outline and its width. One that no font has is drawn as a question mark."""
    font = next((font for font in lenders(own) if has(font, letter)), None)
    if font is None:
        if unicodedata.name(letter, "").startswith("CJK"):
            require_chinese()
        return glyph(own, "?")
    font.set_size(EM, 72)
    width = font.load_char(ord(letter), flags=LoadFlags.NO_HINTING).linearHoriAdvance / 2**16
    target = TTGlyphPen(None)
    pen = Cu2QuPen(target, max_err=0.5)
    strokes = {Outline.MOVETO: pen.moveTo, Outline.LINETO: pen.lineTo}
    strokes |= {Outline.CURVE3: pen.qCurveTo, Outline.CURVE4: pen.curveTo}
    for points, code in Outline(*font.get_path()).iter_segments(simplify=False):
        if code == Outline.CLOSEPOLY:
            pen.closePath()
        else:
            strokes[code](*map(tuple, points.reshape(-1, 2).tolist()))
    return target.glyph(), round(width)


def assemble(own: FT2Font, letters: set[str], path: Path) -> None:
    """Write a TrueType font with these letters."""
    names = {ord(letter): f"u{ord(letter):04X}" for letter in sorted(letters | set("lpxm "))}
    glyphs = {".notdef": glyph(own, "?")} | {name: glyph(own, chr(code)) for code, name in names.items()}
    builder = FontBuilder(EM)
    builder.updateHead(created=2**31, modified=2**31)  # any fixed date, so that the bytes repeat
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(names)
    builder.setupGlyf({name: outline for name, (outline, _) in glyphs.items()})
    builder.setupHorizontalMetrics({name: (width, outline.xMin) for name, (outline, width) in glyphs.items()})
    builder.setupHorizontalHeader(ascent=850, descent=-250)
    builder.setupNameTable({"familyName": path.stem, "styleName": "Regular", "psName": path.stem})
    builder.setupOS2(sTypoAscender=850, sTypoDescender=-250, fsType=0)
    builder.setupPost()
    builder.save(path)


@contextmanager
def all_letters(figure: Figure) -> Iterator[None]:
    """Within the block, each text of the figure has a font with all its letters."""
    for ax in figure.axes:
        if ax.xaxis.label.get_fontfamily() == ["cmss10"]:  # Matplotlib supplies a minus sign to cmr10 alone
            ax.tick_params(which="both", labelfontfamily="cmr10")
    lacking = defaultdict(list)
    for text in figure.findobj(Text):
        words, font = text.get_text(), findfont(text.get_fontproperties())
        words = re.sub(r"\$.*?\$", "", words) if cbook.is_math_text(words) else words.replace(r"\$", "$")
        if not all(has(get_font(font), letter) for letter in words.replace("\n", "")):
            lacking[font].append(text)
    originals = {text: text.get_fontproperties().copy() for texts in lacking.values() for text in texts}
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # FreeType keeps its files open
        try:
            for index, (font, texts) in enumerate(lacking.items()):
                path = Path(folder, f"Labels{index}.ttf")
                assemble(get_font(font), set("".join(text.get_text() for text in texts)) - {"\n"}, path)
                for text in texts:
                    text.get_fontproperties().set_file(path)
            yield
        finally:
            for text, properties in originals.items():
                text.set_fontproperties(properties)

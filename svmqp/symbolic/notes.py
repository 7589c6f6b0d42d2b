r"""Check the formulas that comments name in LaTeX or Markdown notes.

    % svmqp: dual-objective --alias t=y            <!-- svmqp: weights -->

A comment names the formula that it stands in, or that ends just before it on its line, or else the next.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from ..errors import InputError
from .checker import check_formula
from .references import REFERENCES
from .tex import MAX_LENGTH, Macros, UnreadableError, point_at

MAX_MARKERS = 1000

_ENVIRONMENTS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math"
_MATH = rf"\\begin\{{(?:{_ENVIRONMENTS})\*?\}}|\\\[|\\\(|\$\$|\$`?"
_OPENERS = {
    "latex": re.compile(rf"{_MATH}|\\begin\{{(?:verbatim|lstlisting|minted|comment)\}}|\\verb[^a-z]|\\.|%"),
    "markdown": re.compile(rf"{_MATH}|\\.|<!--|`+(?:math\b)?|~~~+"),
}
_INLINE = ("$", "$`", r"\(")
_CLOSERS = {r"\[": r"\]", r"\(": r"\)", "$`": "`$", "<!--": "-->", "%": "\n"}
# A $ or a ` is an ordinary character if this comes before the next one.
_ALONE = {"$": r"\n\s*\n|<!--", "`": r"\n\s*\n"}
_MARKER = re.compile(
    r"(svmqp\b|formula(?=:)|check(?=:))?[:\s]*(?:(?:formula|check)[:\s]+)?(\S*)(.*)", re.I | re.S
)
_QUOTE = re.compile(r"^(?: *+>)+", re.M)
_COMMENT = re.compile(r"(?<!\\)%.*")
_COMMENT_IN_MATH = re.compile(r"(?:(?<!\\)%|<!--)(.*?)(?:-->|$)", re.M)
# A group in braces, nested up to four deep.
_BRACED = r"\{(?:[^{}]|" * 4 + r"[^{}]" + r")*+\}" * 4
_MACRO = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|def)\*?\s*\{?(\\[a-zA-Z]+)\}?\s*"
    rf"(?:\[(\d)\]|(?:#(\d))+)?\s*({_BRACED})"
)
# A row that starts with an operator, or follows one, goes on with the formula above it.
_ROW_END = re.compile(r"(?<![-+=])(?<![-+=] )\\\\(?!(?:[\s&]|%.*|\\q?quad|\{\}|\[\w+\])*+[-+=])")
_PARAGRAPH = re.compile(r"(-->)?\s*+([ \t]*\S.*\n?)*+")
# What parts a formula from a comment that follows it on its line.
_BETWEEN = re.compile(r"(\\end\{\w+\*?\}|\\[])]|`?\$+)[ \t.,;]*(%|<!--)")
_PREFACE = re.compile(r"(\s|%.*|\\label\{.*?\})*+")
_NO_FORMULA = "unreadable", "unreadable: put this comment right before the formula that it names", 0
_start = attrgetter("start")


class _Span(NamedTuple):
    """Mathematics or a comment: its delimiter, and where its content starts and ends."""

    opener: str
    start: int
    end: int


@dataclass(frozen=True)
class Finding:
    """The verdict on one marked formula: right, wrong, undecided or unreadable."""

    line: int
    name: str
    verdict: str
    text: str


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """The text with spaces in place of each match, so that positions stay as they are."""
    return pattern.sub(lambda match: " " * len(match[0]), text)


def _spans(text: str, syntax: str) -> Iterator[_Span]:
    """The mathematics and the comments, but for those in code listings."""
    position, unclosed = 0, set()
    while match := _OPENERS[syntax].search(text, position):
        opener, position = match.group(), match.end()
        if opener in unclosed or (re.fullmatch(r"\\.", opener) and opener not in _CLOSERS):
            continue
        closer = _CLOSERS.get(opener, re.sub(r"^\\verb|math$", "", opener.replace("begin", "end")))
        end = text.find(closer, position)
        if end < 0:
            unclosed.add(opener)
        elif opener not in _ALONE or not re.search(_ALONE[opener], text[position:end]):
            if opener in ("%", "<!--", "```math") or re.fullmatch(_MATH, opener):
                yield _Span(opener, position, end)
            position = end + len(closer)


def _marker(comment: str) -> tuple[str, list[str]] | None:
    """The name and the aliases, if the comment is addressed to svmqp or holds nothing else."""
    match = _MARKER.match(comment.strip().lstrip("%").strip())
    if not match:
        return None
    name, words = match[2].lower().rstrip(".,"), re.sub(r"(--)?alias(es)?[:=]?|['\"]", " ", match[3]).split()
    addressed = re.match(r"[%\s]*svmqp(\s*:|\s+formula)", comment, re.I) or (match[1] and "-" in name)
    return (name, words) if addressed or (name in REFERENCES and all("=" in word for word in words)) else None


def _row(text: str, math: _Span, comment: _Span) -> _Span:
    """The one formula, of several in an environment, that a comment inside it names."""
    if math.end - math.start > 10 * MAX_LENGTH:
        return math  # It will be refused for its length.
    ends = [match.end() for match in _ROW_END.finditer(text, math.start, math.end)]
    before = text[max(math.start, text.rfind("\n", 0, comment.start)) : comment.start - 1].rstrip()
    k = bisect(ends, comment.start) - before.endswith("\\\\")
    constrained = re.search(r"s\.t\.|subject to", text[math.start : math.end])
    bounds = [math.start, *([] if constrained else ends), math.end]
    k = max(0, min(k, len(bounds) - 2))
    return _Span(math.opener, bounds[k], bounds[k + 1])


def _named_by(text: str, comment: _Span, maths: list[_Span], limit: int) -> _Span | None:
    """The mathematics that a comment names. Another marker starts at `limit`."""
    k = bisect(maths, comment.start, key=_start)
    previous = maths[k - 1] if k else None
    if previous and previous.end > comment.start:
        return _row(text, previous, comment)
    paragraph = _PARAGRAPH.match(text, comment.end, limit)
    near = maths[k : bisect(maths, paragraph.end() if paragraph else 0, key=_start)]
    beside = previous and _BETWEEN.fullmatch(text, previous.end, comment.start)
    if previous and beside and ("=" in text[previous.start : previous.end] or not near):
        return previous
    if near and text[comment.end : near[0].start].removeprefix("-->").strip() == near[0].opener:
        return near[0]
    # Words come first. They may hold small formulas of their own, and lead up to a displayed one.
    displayed = [math for math in near if math.opener not in _INLINE]
    equations = [math for math in near if "=" in text[math.start : math.end]]
    if displayed or equations:
        return displayed[0] if displayed else equations[0] if len(equations) == 1 else None
    following = maths[k + len(near) : k + len(near) + 1]
    return next((math for math in following if math.start < limit and math.opener not in _INLINE), None)


def _check(latex: str, marker: tuple[str, list[str]], macros: Macros) -> tuple[str, str, int]:
    """The verdict, its explanation, and the place in the formula that it concerns."""
    start = len(latex) - len(_PREFACE.sub("", latex, count=1))
    try:
        report = check_formula(marker[0], latex, aliases=marker[1], macros=macros)
    except UnreadableError as error:
        return "unreadable", f"unreadable: {error}\n{point_at(latex, error.position)}", error.position
    except InputError as error:
        return "unreadable", f"unreadable: {error}", start
    return report.verdict, str(report), start


def check_notes(text: str, *, markdown: bool) -> list[Finding]:
    r"""A finding for each marked formula. Macros from \newcommand and \def in the same text are expanded."""
    text += "\n"
    if markdown:
        text = _blanked(_QUOTE, text)
    spans = list(_spans(text, "markdown" if markdown else "latex"))
    comments = [span for span in spans if span.opener in ("%", "<!--")]
    maths = [span for span in spans if span.opener not in ("%", "<!--")]
    for span in maths:
        comments += (_Span("%", *m.span(1)) for m in _COMMENT_IN_MATH.finditer(text, span.start, span.end))
    comments.sort(key=_start)
    marked = [(span, marker) for span in comments if (marker := _marker(text[span.start : span.end]))]
    if len(marked) > MAX_MARKERS:
        raise InputError(f"The notes mark {len(marked):,} formulas; the limit is {MAX_MARKERS:,} a file.")
    definitions = list(_MACRO.finditer(_blanked(_COMMENT, text)))[::-1]
    macros, findings = {}, []
    for k, (comment, marker) in enumerate(marked):
        math = _named_by(text, comment, maths, marked[k + 1][0].start if k + 1 < len(marked) else len(text))
        start, end = (math or comment)[1:]
        while definitions and definitions[-1].start() < start:
            name, count, last_parameter, body = definitions.pop().groups()
            macros[name] = int(count or last_parameter or 0), body[1:-1]
        verdict, explanation, offset = _check(text[start:end], marker, macros) if math else _NO_FORMULA
        findings.append(Finding(text.count("\n", 0, start + offset) + 1, marker[0], verdict, explanation))
    return findings

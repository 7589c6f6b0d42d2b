r"""Reduce LaTeX to what a reader sees, so that the grammar meets one spelling of each thing.

    \frac12 \left\| \mathbf{w} \right\|^2    becomes    ÷{1}{2}⟦w⟧^{2}

Fonts, spacing and braces that only group are invisible on the page, and so are dropped here.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..errors import InputError

MAX_LENGTH = 4000
MAX_NESTING = 20


class UnreadableError(InputError):
    """A formula cannot be read. `position` counts characters from the start of the text."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position


class Piece(NamedTuple):
    """A character, a command or a whole script, and where in the source it came from."""

    text: str
    position: int


Macros = Mapping[str, tuple[int, str]]
"""For each command, its number of arguments and its replacement, as in \\newcommand."""

_BREAK = "¶"
_GREEK = "alpha beta gamma delta epsilon zeta eta theta kappa mu nu xi rho sigma tau phi psi omega"
_SPELLINGS = {
    (0, ""): r"""\left \right \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr \biggl \biggr \Biggl \Biggr \, \;
        \: \! \> \thinspace \enspace \space \limits \nolimits \displaystyle \textstyle \nonumber \notag \[ \]
        \( \) $ & ~ \mathbf \boldsymbol \bm \pmb \bold \bf \rm \it \cal \vec \overrightarrow \underline
        \mathrm \mathit \mathsf \mathcal \mathscr \mathbb \mathop \text \textrm \textbf \textit \textsf
        \textnormal \mbox \operatorname \boxed \substack \ensuremath \symbf""",
    (1, ""): r"\begin \end \label \tag \hspace \phantom \color \textcolor",
    (1, "{#1}^*"): r"\hat \widehat",
    (1, "{#1}^˜"): r"\tilde \widetilde \bar \overline",
    (1, "|#1|"): r"\norm \abs",
    (2, "{#2}_{#1}"): r"\underset",
    (2, "{#2}"): r"\stackrel \overset",
    (0, "|"): r"\| \Vert \lVert \rVert \vert \lvert \rvert \parallel \mid ‖ ∥ ∣",
    (0, _BREAK): r"\\ \quad \qquad \newline",
    (0, "÷"): r"\frac \dfrac \tfrac \cfrac \nicefrac",
    (0, "·"): r"\cdot \times \bullet \centerdot ⋅ × ∙ •",
    (0, "*"): r"\ast \star ∗",
    (0, "="): r"\equiv \triangleq \coloneqq \leftarrow \gets := ≡",
    (0, "-"): "− –",
    (0, ","): "; 、",
    (0, "."): "。",
    (0, "…"): r"\dots \ldots \cdots ...",
    (0, "T"): r"\top \intercal ⊤",
    (0, "'"): r"\prime ′ ’",
    (0, "l"): r"\ell",
    (0, "φ"): r"\varphi \Phi \varPhi Φ",
    (0, "∑"): r"\sum \Sigma Σ",
    (0, "≤"): r"\le \leq \leqslant \leqq ⩽",
    (0, "≥"): r"\ge \geq \geqslant \geqq ⩾",
    (0, "≠"): r"\ne \neq",
    (0, "⇒"): r"\implies \Rightarrow \Longrightarrow \rightarrow",
    (0, "∇"): r"\nabla",
    (0, "↦"): r"\mapsto",
    (0, "sign"): r"\sign \sgn",
    (0, "("): r"\lparen",
    (0, ")"): r"\rparen",
    (0, "["): r"\lbrack",
    (0, "]"): r"\rbrack",
    (0, "⦃"): r"\{ \lbrace",
    (0, "⦄"): r"\} \rbrace",
}
_CHARACTERS = {"langle": "⟨", "rangle": "⟩", "lt": "≺", "gt": "≻", "iff": "⇔", "in": "∈", "forall": "∀"}
_CHARACTERS |= {
    "sqrt": "√",
    "partial": "∂",
    "lambda": "λ",
    "Lambda": "Λ",
    "colon": ":",
    "Delta": "Δ",
    "mapsto": "↦",
}
_CHARACTERS |= {word: word for word in ("max", "min", "arg", "argmax", "argmin")}
_CHARACTERS |= {name: unicodedata.lookup(f"GREEK SMALL LETTER {name}") for name in _GREEK.split()}
_CHARACTERS |= {"sup": "max", "inf": "min", "varepsilon": "ε", "Psi": "Ψ", "Theta": "Θ", "Omega": "Ω"}
_BUILT_IN = {name: macro for macro, names in _SPELLINGS.items() for name in names.split()}
_BUILT_IN |= {"\\" + name: (0, character) for name, character in _CHARACTERS.items()}

_PIECE = re.compile(
    r"""(?P<invisible> \s+ | %[^\n\r]* | <!--.*?--> | \\\s | \\(?:left|right)\s*\. | (?<=\\operatorname)\*
            | \\begin\{(?:array|aligne?d?at\*?)\}\{[^}]*\} | (?<=\\\\)\[\d+\.?\d*[a-z]{2}\] | [\u200b\ufeff])
        | (?P<sub> [₀-₉ᵢⱼₖₘₙₛ]+) | \\[a-zA-Z]+ | \\. | := | \.\.\. | \#\d | .""",
    re.VERBOSE,
)
# Words that something must follow.
_LEADS_ON = re.compile(
    r"((max|min)(imi[sz]e)?(_\{[^}]*\})?|subjectto|s\.t|suchthat|with|if|then|and|for|where|when)$", re.I
)


def _pieces(latex: str) -> Iterator[Piece]:
    for match in _PIECE.finditer(latex):
        text = match.group()
        if match["invisible"]:
            continue
        plain = text if text in "…˜" else unicodedata.normalize("NFKC", text)
        if match["sub"]:
            parts = list("_{" + plain + "}")
        elif len(text) == 1 and unicodedata.decomposition(text).startswith("<super>"):
            parts = ["^", plain]
        else:
            parts = list("÷12") if text == "½" else [plain]
        yield from (Piece(part, match.start()) for part in parts)


def _pop_argument(pending: list[Piece], command: Piece) -> list[Piece]:
    """Take one TeX argument off the top of a stack: a single piece, or what stands in braces."""
    argument, depth = [], 0
    while pending and (depth or pending[-1].text != "}"):
        argument.append(pending.pop())
        depth += {"{": 1, "}": -1}.get(argument[-1].text, 0)
        if depth == 0:
            return argument[1:-1] if len(argument) > 1 else argument
    raise UnreadableError("an argument is missing, or its brace is never closed", command.position)


def _expand(latex: str, macros: Macros) -> list[Piece]:
    pending, done, work = list(_pieces(latex))[::-1], [], 0
    while pending:
        piece = pending.pop()
        if piece.text not in macros:
            done.append(piece)
            continue
        count, body = macros[piece.text]
        arguments = {f"#{k + 1}": _pop_argument(pending, piece) for k in range(count)}
        for part in reversed(list(_pieces(body))):
            replacement = arguments.get(part.text, [Piece(part.text, piece.position)])
            pending += reversed(replacement)
            work += len(replacement) + 1
            if work > 4 * MAX_LENGTH:
                raise UnreadableError("this macro expands too far, or without end", piece.position)
    return done


def _script(argument: list[Piece]) -> str:
    return "".join(piece.text for piece in argument if piece.text not in "{}" + _BREAK)


def _flatten(pieces: list[Piece], depth: int) -> list[Piece]:
    """Keep only the braces that hold an argument, and make each script one piece."""
    if pieces and depth > MAX_NESTING:
        raise UnreadableError(f"braces are nested more than {MAX_NESTING} deep", pieces[0].position)
    pending, done = pieces[::-1], list[Piece]()
    while pending:
        text, position = piece = pending[-1]
        if text == "{":
            done += _flatten(_pop_argument(pending, piece), depth + 1)
            continue
        pending.pop()
        if text in ("_", "^"):
            done.append(Piece(text + "{" + _script(_pop_argument(pending, piece)) + "}", position))
        elif text == "'":
            done.append(Piece("^{'}", position))
        elif text in ("÷", "√"):
            done.append(piece)
            for _ in range(2 if text == "÷" else 1):
                done += _braced(_flatten(_pop_argument(pending, piece), depth + 1), position)
        elif text == r"\over":
            below, pending = _flatten(pending[::-1], depth + 1), []
            done = [Piece("÷", position), *_braced(done, position), *_braced(below, position)]
        elif text == "}":
            raise UnreadableError("this brace closes nothing", position)
        elif text.startswith("\\"):
            raise UnreadableError(f"the command {text} is not known", position)
        else:
            done.append(piece)
    return done


def _braced(pieces: list[Piece], position: int) -> list[Piece]:
    return [Piece("{", position), *pieces, Piece("}", position)]


def _ends_operand(pieces: list[Piece]) -> bool:
    tail = "".join(piece.text for piece in pieces[-10:])
    return bool(tail) and not _LEADS_ON.search(tail) and (tail[-1].isalnum() or tail[-1] in ")]⦄⟩⟧}")


def _in_context(pieces: list[Piece], k: int, done: list[Piece], inside: str) -> str:
    """What a bar, an angle or a break is at this place. `inside` is the bracket that is open, if any."""
    text, rest = pieces[k].text, (piece.text for piece in pieces[k + 1 :])
    if text == "|":
        return "⟧" if inside == "⟦" and _ends_operand(done) else "⟦"
    if text == "<":
        return "⟨" if next((angle for angle in rest if angle in "<>"), "") == ">" else "≺"
    if text == ">":
        return "⟩" if inside == "⟨" else "≻"
    if text == _BREAK:  # Between two operands it ends a formula. Elsewhere it is only space.
        within = inside or next(rest, "=") in "=≠≤≥≺≻⇒⇔+-·,." + _BREAK or not _ends_operand(done)
        return "" if within else ","
    return text


def _punctuate(pieces: list[Piece]) -> list[Piece]:
    """Settle the pieces whose meaning depends on their neighbours."""
    done: list[Piece] = []
    opened: list[int] = []
    lists = set()  # The brackets, by their places in `done`, that hold a comma.
    for k, piece in enumerate(pieces):
        if not (text := _in_context(pieces, k, done, done[opened[-1]].text if opened else "")):
            continue
        if text in "([⦃⟨⟦{":
            opened.append(len(done))
        elif text == "," and opened:
            lists.add(opened[-1])
        elif text in ")]⦄⟩⟧}" and opened:
            start = opened.pop()
            if start not in lists and "".join(word.text for word in done[:start][-3:]) in ("max", "min"):
                done.insert(start, Piece("_{}", piece.position))  # With one argument, it optimises.
        if len(opened) > MAX_NESTING:
            raise UnreadableError(f"brackets are nested more than {MAX_NESTING} deep", piece.position)
        done.append(Piece(text, piece.position))
    if opened:
        raise UnreadableError("this bracket is never closed", done[opened[-1]].position)
    return done


def _closed(pieces: list[Piece]) -> list[Piece]:
    """Without the final punctuation, and with a last condition in brackets set off by a comma."""
    text = "".join(piece.text[0] for piece in pieces).rstrip(",.")
    if tag := re.search(r"\([0-9.]+\)$", text):
        raise UnreadableError("remove the equation's number", pieces[tag.start()].position)
    if aside := re.search(r",?\(([^()]*[=≠≤≥≺≻][^()]*)\)$", text):
        start = aside.start()
        return [*pieces[:start], Piece(",", pieces[start].position), *pieces[aside.start(1) : aside.end(1)]]
    return pieces[: len(text)]


def visible(latex: str, macros: Macros | None = None) -> list[Piece]:
    """The visible pieces of a formula, after expanding the writer's own `macros`."""
    if len(latex) > MAX_LENGTH:
        raise UnreadableError(f"a formula may be at most {MAX_LENGTH:,} characters long", MAX_LENGTH)
    expanded = _expand(latex, {**_BUILT_IN, **(macros or {})})
    return _closed(_punctuate(_flatten(expanded, 0)))


def point_at(text: str, position: int) -> str:
    """Two lines: the text around `position`, and a caret under that place."""
    before = re.split(r"[\r\n]", text[max(0, position - 60) : position])[-1]
    after = re.split(r"[\r\n]", text[position : position + 30])[0]
    line = "".join(character if character.isprintable() else " " for character in before + after)
    return f"  {line}\n  {' ' * len(before)}^"

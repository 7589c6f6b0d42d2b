r"""Reduce LaTeX to what a reader sees, so that the grammar meets one spelling of each thing.

    \frac12 \left\| \mathbf{w} \right\|^2    becomes    ÷{1}{2}⟦w⟧^{2}

Fonts, spacing and braces that only group are invisible on the page, and so are dropped here.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from svmqp.errors import InputError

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
    (0, "⇒"): r"\implies \Rightarrow",
    (0, "sign"): r"\sign \sgn",
    (0, "("): r"\lparen",
    (0, ")"): r"\rparen",
    (0, "["): r"\lbrack",
    (0, "]"): r"\rbrack",
    (0, "⦃"): r"\{ \lbrace",
    (0, "⦄"): r"\} \rbrace",
}
_CHARACTERS = {"langle": "⟨", "rangle": "⟩", "lt": "≺", "gt": "≻", "iff": "⇔", "in": "∈", "forall": "∀"}
_CHARACTERS |= {"sqrt": "√", "partial": "∂", "lambda": "λ", "Lambda": "Λ", "colon": ":", "Delta": "Δ"}
_CHARACTERS |= {word: word for word in ("max", "min", "arg", "argmax", "argmin")}
_CHARACTERS |= {name: unicodedata.lookup(f"GREEK SMALL LETTER {name}") for name in _GREEK.split()}
_CHARACTERS |= {"Psi": "Ψ", "Theta": "Θ", "Omega": "Ω"}
_BUILT_IN = {name: macro for macro, names in _SPELLINGS.items() for name in names.split()}
_BUILT_IN |= {"\\" + name: (0, character) for name, character in _CHARACTERS.items()}

_PIECE = re.compile(
    r"""(?P<invisible> \s+ | %[^\n\r]* | \\\s | \\(?:left|right)\s*\. | (?<=\\operatorname)\*
            | \\begin\{(?:array|aligne?d?at\*?)\}\{[^}]*\} | (?<=\\\\)\[\d+\.?\d*[a-z]{2}\] | [\u200b\ufeff])
        | (?P<sub> [₀-₉ᵢⱼₖₘₙₛ]+) | \\[a-zA-Z]+ | \\. | := | \.\.\. | \#\d | .""",
    re.VERBOSE,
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
    if re.search(r"(max|min)(imi[sz]e)?(_\{[^}]*\})?$|subjectto$|s\.t$", tail):
        return False
    return bool(tail) and (tail[-1].isalnum() or tail[-1] in ")]⦄⟩>⟧}")


def _punctuate(pieces: list[Piece]) -> list[Piece]:
    """Tell opening bars from closing ones, and a break within a formula from one between formulas."""
    done, opened = list[Piece](), list[Piece]()
    for k, (text, position) in enumerate(pieces):
        if text == "|":
            text = "⟧" if opened and opened[-1].text == "⟦" and _ends_operand(done) else "⟦"
        elif text == _BREAK:
            following = pieces[k + 1].text if k + 1 < len(pieces) else "="
            if opened or following in "=≤≥≺≻⇒⇔+-·,." + _BREAK or not _ends_operand(done):
                continue
            text = ","
        if text in "([⦃⟨<⟦{":
            opened.append(Piece(text, position))
        elif text in ")]⦄⟩>⟧}" and opened:
            opened.pop()
        if len(opened) > MAX_NESTING:
            raise UnreadableError(f"brackets are nested more than {MAX_NESTING} deep", position)
        done.append(Piece(text, position))
    if opened:
        raise UnreadableError("this bracket is never closed", opened[-1].position)
    while done and done[-1].text in ",.":
        done.pop()
    if number := re.search(r"\([0-9.]+\)$", "".join(piece.text[0] for piece in done)):
        raise UnreadableError(
            "this looks like an equation's number; remove it", done[number.start()].position
        )
    return done


def visible(latex: str, macros: Macros | None = None) -> list[Piece]:
    """The visible pieces of a formula, after expanding the writer's own `macros`."""
    if len(latex) > MAX_LENGTH:
        raise UnreadableError(f"a formula may be at most {MAX_LENGTH:,} characters long", MAX_LENGTH)
    return _punctuate(_flatten(_expand(latex, {**_BUILT_IN, **(macros or {})}), 0))


def point_at(text: str, position: int) -> str:
    """Two lines: the text around `position`, and a caret under that place."""
    before = re.split(r"[\r\n]", text[max(0, position - 60) : position])[-1]
    after = re.split(r"[\r\n]", text[position : position + 30])[0]
    line = "".join(character if character.isprintable() else " " for character in before + after)
    return f"  {line}\n  {' ' * len(before)}^"

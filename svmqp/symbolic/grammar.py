"""The one grammar, for users' formulas and for the derivations. Nothing that it reads is ever executed."""

from functools import cache

from lark import Lark, Token, Tree, UnexpectedInput

from .tex import Macros, UnreadableError, visible

# A summation sign, a function and a letter are all a NAME here: what follows decides, in `reading`.
# So is a list such as a_1, ..., a_n, which only a left side may hold. Words come with their spaces removed.
GRAMMAR = r"""
statement: _OPENING? relations (CONNECTIVE relations)?
relations: chain (("," | _AND) chain | RANGE)*
chain: side (RELATION side)*
side: SENSE* terms
terms: SIGN? product (SIGN SIGN? product)*
product: factor (TIMES? factor)*
factor: _atom SCRIPT*
_atom: NUMBER | NAME | group | norm | fraction | root
group: "(" _list ")" | "[" _list "]" | "⦃" _list "⦄" | "⟨" _list "⟩"
_list: terms ("," terms)*
norm: "⟦" terms "⟧"
fraction: "÷" "{" terms "}" "{" terms "}"
root: "√" "{" terms "}"

_OPENING.3: /if|when/i | /[xz]↦/ | STATIONARY "⇒"
STATIONARY: /(÷\{∂L(\([^)]*\))?\}\{∂w\}|∇_\{w\}L(\([^)]*\))?)=0/
_AND.3: /,?(and|then)|:/
CONNECTIVE.3: /[⇒⇔]/ | /[,.]?/ (SUCH_THAT | /(subjectto|if|for(some|any|all|each)?|where|when):?/i) /∀[a-z]:/?
SUCH_THAT: /((for(some|any|all|each)|∀)[a-z])?(s\.t\.?|suchthat|with):?/i | /∀[a-z]:/
RANGE.4: /,?(for(all)?|∀)?[a-z]=1,?(2,)?(3,)?…,?[a-zA-Z]/ | /,?(∀|forall)[a-z](?!s\.t|such|with|:)/
SENSE.2: /(arg)?(max|min)(imi[sz]e(_\{[^}]*\})?|_\{[^}]*\}|(?![(\[⦃])):?/i
NAME: /max|min|sign|sgn|[∑∂]|[^\W\d_](_\{1\},?(._\{2\},?)?…,?._\{.\})?/
NUMBER: /[0-9]+(\.[0-9]+)?/
SCRIPT: /[_^]\{[^}]*\}/
RELATION: /[=≠≤≥≺≻]/
SIGN: /[-+]/
TIMES: /[·*\/]/
"""


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start="statement", parser="lalr", propagate_positions=True)


def parse(latex: str, macros: Macros | None = None) -> Tree:
    """The syntax tree of a statement, with positions that count characters of `latex`."""
    pieces = visible(latex, macros)
    origins = [piece.position for piece in pieces for _ in piece.text]
    try:
        tree = _parser().parse("".join(piece.text for piece in pieces))
    except UnexpectedInput as error:
        if getattr(error, "token", None) == "":
            raise UnreadableError("the formula ends too early", len(latex.rstrip())) from None
        raise UnreadableError("this is not expected here", origins[error.pos_in_stream or 0]) from None
    for branch in tree.iter_subtrees():
        branch.meta.start_pos = origins[branch.meta.start_pos]
        for token in branch.children:
            if isinstance(token, Token):
                token.start_pos = origins[token.start_pos or 0]
    return tree


def place(node: Tree | Token) -> int:
    """Where a node of the tree starts in the LaTeX."""
    return node.meta.start_pos if isinstance(node, Tree) else node.start_pos or 0


def branches(tree: Tree) -> list[Tree]:
    """The children of a node that are not tokens."""
    return [child for child in tree.children if isinstance(child, Tree)]


def tokens(tree: Tree) -> list[Token]:
    """The children of a node that are tokens."""
    return [child for child in tree.children if isinstance(child, Token)]

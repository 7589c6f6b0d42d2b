"""The steps that a chapter is made of. Each formula is one LaTeX string, both checked and displayed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, Protocol

from ..errors import SvmqpError
from ..symbolic.evaluation import Evaluation, Example
from ..symbolic.expression import Definitions, free_indices, subtract
from ..symbolic.grammar import parse, tokens
from ..symbolic.lemmas import proves
from ..symbolic.normal_form import Normaliser
from ..symbolic.reading import read_definitions, read_lists, read_relations
from ..symbolic.references import BALANCE


class DerivationError(SvmqpError):
    """A step of a chapter did not pass its check."""


class Block(NamedTuple):
    """A title, heading, text, marker, math, note, code or table. In text, $...$ is mathematics."""

    kind: str
    content: Any


class Step(Protocol):
    """Something that a chapter checks, and then prints."""

    def holds(self, definitions: Definitions) -> bool:
        """Whether it passes its check, given what earlier steps have defined."""

    def blocks(self) -> list[Block]:
        """What to print."""


@dataclass(frozen=True)
class Formula:
    """A displayed formula. It holds where `given` does; `name` is what `svmqp formula` calls it."""

    latex: str
    given: str = ""
    name: str = ""

    def shown(self, how: str) -> list[Block]:
        """The formula, and a note on how it was checked."""
        marker = [Block("marker", self.name)] if self.name else []
        given = f", given ${self.given}$" if self.given else ""
        return [*marker, Block("math", self.latex), Block("note", f"{how}{given}.")]


class Let(Formula):
    """Equations `symbol = expression`, which later steps substitute."""

    def holds(self, definitions: Definitions) -> bool:
        """A definition need only be readable."""
        return bool(read_definitions(self.latex))

    def blocks(self) -> list[Block]:
        return self.shown("Definition")


class Identity(Formula):
    """Equalities whose sides have the same normal form. `given` may be BALANCE."""

    def holds(self, definitions: Definitions) -> bool:
        """Whether the difference of each two sides is zero."""
        normaliser = Normaliser(definitions, balanced=self.given == BALANCE)
        links = read_relations(self.latex)
        return all(sign == "=" and not normaliser.form(subtract(a, b)) for a, sign, b in links)

    def blocks(self) -> list[Block]:
        return self.shown("Proved for all $n$ and $d$")


class Lemma(Formula):
    r"""Relations between real numbers, or two lists of them joined by \implies or \iff."""

    def holds(self, definitions: Definitions) -> bool:
        """Whether z3 proves it, and finds that its hypotheses can hold."""
        tree, given = parse(self.latex), read_relations(self.given)
        *before, after = read_lists(tree)
        premise = before[0] if before else []
        directions = [(premise, after), (after, premise)] if "⇔" in tokens(tree) else [(premise, after)]
        return all(proves([*given, *a], b, Normaliser(definitions)) for a, b in directions)

    def blocks(self) -> list[Block]:
        return self.shown("Proved by z3")


def holds_on(latex: str, example: Example, definitions: Definitions) -> bool:
    """Whether relations hold exactly on an example, whichever points their free indices mean."""
    evaluation = Evaluation(example, definitions)
    for relation in read_relations(latex):
        letters = free_indices(relation.left, relation.right)
        for points in product(evaluation.points, repeat=len(letters)):
            if not evaluation.holds(relation, dict(zip(letters, points, strict=True))):
                return False
    return True


@dataclass(frozen=True)
class Instance:
    """Relations on one example, which the text before them states."""

    latex: str
    example: Example

    def holds(self, definitions: Definitions) -> bool:
        """Whether they hold in rational arithmetic."""
        return holds_on(self.latex, self.example, definitions)

    def blocks(self) -> list[Block]:
        return Formula(self.latex).shown("Tested exactly on this example")


@dataclass(frozen=True)
class Table:
    """Rows of values, separated by spaces, that `compute` must reproduce. `how` says how it does."""

    header: Sequence[str]
    rows: Sequence[str]
    compute: Callable[[], Iterable[Sequence[object]]]
    how: str

    def holds(self, definitions: Definitions) -> bool:
        """Whether each printed value is the computed one."""
        return [row.split() for row in self.rows] == [list(map(str, row)) for row in self.compute()]

    def blocks(self) -> list[Block]:
        cells = [[f"${cell}$" for cell in row] for row in (self.header, *map(str.split, self.rows))]
        return [Block("table", cells), Block("note", self.how)]


@dataclass(frozen=True)
class Chapter:
    """A title and steps. A string is a paragraph, or a heading if it starts with #."""

    title: str
    steps: Sequence[str | Step]

    def definitions(self, before: int | None = None) -> Definitions:
        """What the steps up to a place, or all of them, have defined."""
        lets = (step for step in self.steps[:before] if isinstance(step, Let))
        return {symbol: body for let in lets for symbol, body in read_definitions(let.latex).items()}

    def checked_blocks(self) -> Iterator[Block]:
        """What to print. Raises DerivationError at the first step that does not pass its check."""
        yield Block("title", self.title)
        for k, step in enumerate(self.steps):
            if isinstance(step, str):
                kind = "heading" if step.startswith("#") else "text"
                yield Block(kind, " ".join(step.lstrip("#").split()))
            elif step.holds(self.definitions(k)):
                yield from step.blocks()
            else:
                raise DerivationError(f"In '{self.title}', this step did not pass its check: {step}")

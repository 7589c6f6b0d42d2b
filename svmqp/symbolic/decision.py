"""Are two expressions equal? "right" needs a proof and "wrong" an exact counterexample; else undecided."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

from . import expression as ex
from .evaluation import Evaluation, UndefinedError
from .expression import Apply, Expression, Relation, Symbol
from .lemmas import proves
from .normal_form import Normaliser, TooHardError, write
from .reading import read_definitions, read_relations
from .references import IN_EXAMPLES, Reference
from .report import Counterexample, Report

MAX_EXAMPLES = 120


def _normaliser(source: Reference) -> Normaliser:
    return Normaliser(read_definitions(source.definitions), balanced=source.kind != "lagrangian")


def _trials(claim: Relation, source: Reference) -> Iterator[Counterexample | None]:
    """For each example that fits the setting and gives both sides a value: a counterexample, or None."""
    definitions = {**read_definitions(source.definitions), **read_definitions(IN_EXAMPLES)}
    letters, fitting = ex.free_indices(claim.left, claim.right), 0
    for example in source.examples():
        points = {letter: str(1 + (fitting + k) % len(example["y"])) for k, letter in enumerate(letters)}
        if source.kind == "intercept":
            points["j"] = "1"  # It is a free support vector in each of the optima.
        setting, trial = Evaluation(example, definitions), Evaluation(example, definitions)
        with suppress(UndefinedError):
            if all(setting.holds(relation, points) for relation in read_relations(source.given)):
                fitting += 1
                yield None if trial.holds(claim, points) else _counterexample(claim, trial, points)
        if fitting == MAX_EXAMPLES:
            return


def _counterexample(claim: Relation, trial: Evaluation, points: Mapping[str, str]) -> Counterexample:
    written = {symbol.name for side in (claim.left, claim.right) for symbol in ex.symbols(side)}
    shown = (written | trial.example.keys()) - {"S", "M"}
    values = {_label(symbol): value for symbol, value in trial.used.items() if symbol.name in shown}
    letters = {letter: int(points[letter]) for letter in ex.free_indices(claim.left, claim.right)}
    sides = (trial.value(side, points) for side in (claim.left, claim.right))
    return Counterexample(letters | dict(sorted(values.items())), *sides)


def _label(symbol: Symbol) -> str:
    letter, caret, mark = symbol.name.partition("^")
    return "_".join([letter, *symbol.indices]) + caret + mark


def unsigned(expression: Expression) -> Expression:
    """u for sign(u), and any other expression as it is."""
    if isinstance(expression, Apply) and expression.operation == "sign":
        return expression.operands[0]
    return expression


def _differences(claim: Relation, source: Reference) -> tuple[str, str]:
    """The terms that only one side has: as written, or with w and f expanded if that is much shorter."""
    found = []
    as_written, expanded = Normaliser({}), _normaliser(source)
    for normaliser in [as_written] if source.kind == "step" else [as_written, expanded]:
        with suppress(TooHardError):
            yours, right = (normaliser.form(unsigned(side)) for side in (claim.left, claim.right))
            found.append([dict(a.items() - b.items()) for a, b in ((yours, right), (right, yours))])
    if not found:
        return "", ""
    lengths = [len(extra) + len(missing) for extra, missing in found]
    extra, missing = found[-1] if lengths[-1] < lengths[0] - 1 else found[0]
    return write(extra) if extra else "nothing", write(missing) if missing else "nothing"


def decide(claim: Relation, source: Reference) -> Report:
    """The verdict on an equation, in the setting of `source`."""
    equal = False
    with suppress(TooHardError):
        equal = not _normaliser(source).form(ex.subtract(claim.left, claim.right))
    # A proof is tried on a few examples too: it says nothing if the formula has a value nowhere.
    agreed = 0
    for counterexample in islice(_trials(claim, source), 3 if equal else None):
        if counterexample:
            extra, missing = _differences(claim, source)
            reason = f"this is not {source.title}"
            return Report("wrong", reason, counterexample=counterexample, extra=extra, missing=missing)
        agreed += 1
    if agreed and equal:
        return Report("right", f"this is {source.title} {source.setting}; proved for all n and d")
    with suppress(TooHardError):
        if agreed and proves(read_relations(source.given), [claim], _normaliser(source)):
            return Report("right", f"this is {source.title} {source.setting}; proved by z3")
    return Report("undecided", f"it agrees with {source.title} on {agreed} examples, but no proof was found")

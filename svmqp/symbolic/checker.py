"""Is this formula right? "right" needs a proof and "wrong" an exact counterexample; else it is undecided."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

from lark import Tree

from svmqp.symbolic import expression as ex
from svmqp.symbolic.evaluation import Evaluation, UndefinedError, show
from svmqp.symbolic.expression import Apply, Expression, Relation, Symbol
from svmqp.symbolic.grammar import parse
from svmqp.symbolic.lemmas import proves
from svmqp.symbolic.normal_form import Normaliser, TooHardError, write
from svmqp.symbolic.notation import read_aliases
from svmqp.symbolic.reading import read_definitions, read_expression, read_relations
from svmqp.symbolic.references import IN_EXAMPLES, Reference, reference
from svmqp.symbolic.statement import Form, Statement, read_statement
from svmqp.symbolic.tex import Macros

MAX_EXAMPLES = 120
_CONVENTIONS = {"b": "f(x) = w.x - b, as Platt does", "eta": "eta = 2 K_12 - K_11 - K_22"}


@dataclass(frozen=True)
class Counterexample:
    """Exact `values` by symbol, at which the formula gives `yours` and should give `right`."""

    values: Mapping[str, Any]
    yours: Any
    right: Any


@dataclass(frozen=True)
class Report:
    """A verdict and its grounds. `extra` and `missing` are the terms in which a wrong formula differs."""

    verdict: Literal["right", "wrong", "undecided"]
    reason: str
    expected: str = ""
    counterexample: Counterexample | None = None
    extra: str = ""
    missing: str = ""
    hint: str = ""
    readings: str = ""

    def __str__(self) -> str:
        rows = {"reading": self.readings, "expected": self.expected}
        rows |= {"yours has": self.extra, "in place of": self.missing}
        if example := self.counterexample:
            rows["at"] = ", ".join(f"{name} = {show(value)}" for name, value in example.values.items())
            rows |= {"yours gives": show(example.yours), "right value": show(example.right)}
        lines = [f"  {label:<12} {text}" for label, text in (rows | {"hint": self.hint}).items() if text]
        return "\n".join([f"{self.verdict}: {self.reason}", *lines])


def _normaliser(source: Reference) -> Normaliser:
    return Normaliser(read_definitions(source.definitions), balanced=source.kind != "lagrangian")


def _trials(claim: Relation, source: Reference) -> Iterator[Counterexample | None]:
    """For each example that fits the setting and gives both sides a value: a counterexample, or None."""
    definitions = {**read_definitions(source.definitions), **read_definitions(IN_EXAMPLES)}
    letters, fitting = ex.free_indices(claim.left, claim.right), 0
    for example in source.examples():
        points = {letter: str(1 + (fitting + k) % len(example["y"])) for k, letter in enumerate(letters)}
        points |= {"j": "1"} if source.kind == "intercept" else {}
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


def _unsigned(expression: Expression) -> Expression:
    if isinstance(expression, Apply) and expression.operation == "sign":
        return expression.operands[0]
    return expression


def _differences(claim: Relation, source: Reference) -> tuple[str, str]:
    """The terms that only one side has: as written, or with w and f expanded if that is much shorter."""
    found = []
    for normaliser in [Normaliser({})] + [_normaliser(source)] * (source.kind != "step"):
        with suppress(TooHardError):
            yours, right = (normaliser.form(_unsigned(side)) for side in (claim.left, claim.right))
            found.append([dict(a.items() - b.items()) for a, b in ((yours, right), (right, yours))])
    if not found:
        return "", ""
    lengths = [len(extra) + len(missing) for extra, missing in found]
    extra, missing = found[-1] if lengths[-1] < lengths[0] - 1 else found[0]
    return write(extra) if extra else "nothing", write(missing) if missing else "nothing"


def _decide(claim: Relation, source: Reference) -> Report:
    equal = False
    with suppress(TooHardError):
        equal = not _normaliser(source).form(ex.subtract(claim.left, claim.right))
    # A proof is tried on a few examples too: it says nothing if the formula has a value nowhere.
    agreed = 0
    for counterexample in islice(_trials(claim, source), 3 if equal else None):
        if counterexample:
            return Report(
                "wrong", f"this is not {source.title}", "", counterexample, *_differences(claim, source)
            )
        agreed += 1
    if agreed and equal:
        return Report("right", f"this is {source.title} {source.setting}; proved for all n and d")
    with suppress(TooHardError):
        if agreed and proves(read_relations(source.given), [claim], _normaliser(source)):
            return Report("right", f"this is {source.title} {source.setting}; proved by z3")
    return Report("undecided", f"it agrees with {source.title} on {agreed} examples, but no proof was found")


def _check_form(form: Form, source: Reference) -> Report:
    right = read_expression(source.latex)
    right = right if form.sign > 0 else ex.negate(right)
    if source.kind == "score" and _unsigned(form.expression) is not form.expression:
        right = Apply("sign", (right,))
    report = _decide(Relation(form.expression, "=", right), source)
    points = {symbol.lifted for symbol in ex.symbols(form.expression) if symbol.name == "x"}
    if report.verdict == "right" and len(points) == 2:
        return Report(
            "undecided", "it mixes plain x with K or phi(x), which is right for the linear kernel only"
        )
    if report.verdict == "right":
        return report
    return replace(report, expected=source.latex if form.sign > 0 else f"-({source.latex})")


def _meaning(relation: Relation, source: Reference) -> tuple[str, frozenset[str]]:
    """The same value for a condition however it is arranged: 0 <= a_i as for a_j >= 0."""
    left, sign, right = relation
    any_point = [] if source.kind == "intercept" else ex.free_indices(left, right)
    gap = ex.rename(ex.subtract(left, right), dict.fromkeys(any_point, "i"))
    sides = [gap] * (sign not in "≤≺") + [ex.negate(gap)] * (sign not in "≥≻")
    return {"≤": "≥", "≺": "≻"}.get(sign, sign), frozenset(write(Normaliser({}).form(side)) for side in sides)


def _stands(verdict: str, conditions: list[Relation], source: Reference) -> bool:
    """Whether a verdict survives the conditions after the formula. Examples meet all the usual ones."""
    with suppress(TooHardError):
        stated = {_meaning(part, source) for part in conditions}
        usual = [{_meaning(part, source) for part in read_relations(latex)} for latex in source.conditions]
        return not stated or stated in usual or (verdict == "wrong" and any(stated <= full for full in usual))
    return False


def _check_statement(statement: Statement) -> Report:
    source, forms = statement.reference, statement.forms
    reports = [_check_form(form, source) for form in forms]
    worst = max(reports, key=lambda report: ("right", "undecided", "wrong").index(report.verdict))
    if not _stands(worst.verdict, statement.conditions, source):
        reason = f"the conditions after it are not the usual ones; without them it is {worst.verdict}"
        return Report("undecided", reason, " or ".join(source.conditions))
    if not statement.named and len(forms) == 2 and {report.verdict for report in reports} == {"wrong"}:
        equation = Relation(forms[0].expression, "=", forms[1].expression)
        if _decide(equation, source).verdict != "wrong":
            return Report("undecided", f"the equation may hold, but neither side of it is {source.title}")
    if len(forms) > 1 and worst.verdict != "right":
        return replace(worst, reason=f"{worst.reason} (form {reports.index(worst) + 1} of {len(forms)})")
    return worst


def _hint(tree: Tree, source: Reference, aliases: Mapping[str, str]) -> str:
    """Another book's convention under which a wrong formula would be right."""
    if source.kind == "dual":
        statement = read_statement(tree, source, aliases)
        flipped = [replace(form, sign=-form.sign) for form in statement.forms]
        if _check_statement(replace(statement, forms=flipped)).verdict == "right":
            return r"only the sign is off: lead with \max for the dual objective, or \min for its negative"
    for letter, convention in _CONVENTIONS.items():
        if letter in source.known and letter not in aliases:
            statement = read_statement(tree, source, {**aliases, letter: "-" + letter})
            if _check_statement(statement).verdict == "right":
                return f"it is right if your text defines {convention}; then pass --alias {letter}=-{letter}"
    return ""


def check_formula(
    name: str, latex: str, *, aliases: Iterable[str] = (), macros: Macros | None = None
) -> Report:
    r"""Compare `latex` with the formula called `name`. Raises UnreadableError where it cannot be read.

    >>> check_formula("weights", r"w = \sum_{n=1}^N a_n t_n \phi(x_n)", aliases=["t=y"]).verdict
    'right'
    """
    source, letters, tree = reference(name), read_aliases(aliases), parse(latex, macros)
    statement = read_statement(tree, source, letters)
    readings = ", ".join(f"{theirs} as {ours}" for theirs, ours in statement.readings.items())
    report = replace(_check_statement(statement), readings=readings)
    return replace(report, hint=_hint(tree, source, letters)) if report.verdict == "wrong" else report

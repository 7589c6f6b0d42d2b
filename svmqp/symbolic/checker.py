"""Is this formula right? Each of its forms is compared with the reference, and its conditions too."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from lark import Tree

from . import expression as ex
from .decision import decide, unsigned
from .expression import Apply, Relation
from .grammar import parse
from .normal_form import Normaliser, TooHardError, write
from .notation import read_aliases
from .reading import read_expression, read_relations
from .references import Reference, reference
from .report import Report
from .statement import Form, Statement, read_statements
from .tex import Macros

_CONVENTIONS = {"b": "f(x) = w.x - b, as Platt does", "eta": "eta = 2 K_12 - K_11 - K_22"}


def _check_form(form: Form, source: Reference) -> Report:
    right = read_expression(source.latex)
    right = right if form.sign > 0 else ex.negate(right)
    if source.kind == "score" and unsigned(form.expression) is not form.expression:
        right = Apply("sign", (right,))
    report = decide(Relation(form.expression, "=", right), source)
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
    if sign in "≤≺":
        gap, sign = ex.negate(gap), "≥" if sign == "≤" else "≻"
    sides = [gap, ex.negate(gap)] if sign in "=≠" else [gap]
    return sign, frozenset(write(Normaliser({}).form(side)) for side in sides)


def _stands(verdict: str, conditions: list[Relation], source: Reference) -> bool:
    """Whether a verdict survives the conditions after the formula. Examples meet all the usual ones."""
    with suppress(TooHardError):
        stated = {_meaning(part, source) for part in conditions}
        usual = [{_meaning(part, source) for part in read_relations(latex)} for latex in source.conditions]
        return not stated or stated in usual or (verdict == "wrong" and any(stated <= full for full in usual))
    return False


def _worst(reports: Iterable[Report]) -> Report:
    return max(reports, key=lambda report: ("right", "undecided", "wrong").index(report.verdict))


def _check_statement(statement: Statement) -> Report:
    source, forms = statement.reference, statement.forms
    reports = [_check_form(form, source) for form in forms]
    worst = _worst(reports)
    if not _stands(worst.verdict, statement.conditions, source):
        reason = f"the conditions after it are not the usual ones; without them it is {worst.verdict}"
        return Report("undecided", reason, " or ".join(source.conditions))
    if not statement.named and len(forms) == 2 and {report.verdict for report in reports} == {"wrong"}:
        equation = Relation(forms[0].expression, "=", forms[1].expression)
        if decide(equation, source).verdict != "wrong":
            return Report("undecided", f"the equation may hold, but neither side of it is {source.title}")
    if len(forms) > 1 and worst.verdict != "right":
        return replace(worst, reason=f"{worst.reason} (form {reports.index(worst) + 1} of {len(forms)})")
    return worst


def _hint(tree: Tree, source: Reference, aliases: Mapping[str, str]) -> str:
    """Another book's convention under which a wrong formula would be right."""
    if source.kind == "dual":
        (statement,) = read_statements(tree, source, aliases)
        flipped = [replace(form, sign=-form.sign) for form in statement.forms]
        if _check_statement(replace(statement, forms=flipped)).verdict == "right":
            return r"only the sign is off: lead with \max for the dual objective, or \min for its negative"
    for letter, convention in _CONVENTIONS.items():
        if letter in source.known and letter not in aliases:
            statements = read_statements(tree, source, {**aliases, letter: "-" + letter})
            if _worst(map(_check_statement, statements)).verdict == "right":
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
    statements = read_statements(tree, source, letters)
    readings = ", ".join(f"{theirs} as {ours}" for theirs, ours in statements[0].readings.items())
    report = replace(_worst(map(_check_statement, statements)), readings=readings)
    if report.verdict == "right" and len(statements) > 1:
        return replace(report, reason=f"{report.reason}; the other end is right too")
    return replace(report, hint=_hint(tree, source, letters)) if report.verdict == "wrong" else report

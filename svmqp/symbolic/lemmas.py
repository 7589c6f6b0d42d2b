"""Statements about a few real numbers, proved by z3.

Each side is put in normal form first. A sum over the sample or an inner product then enters as an
unknown real, so whatever is proved holds for every n and d.
"""

from collections.abc import Sequence
from functools import reduce

import z3

from .evaluation import COMPARISONS
from .expression import Relation, subtract
from .normal_form import Factor, Form, Normaliser

# z3's own count of steps, which gives the same verdict on every machine. Time is only the backstop.
MAX_STEPS = 2_000_000
MAX_MILLISECONDS = 5000


class _Translation:
    """Relations as z3 formulas. `facts` collects what is known of the unknowns that they mention."""

    def __init__(self, normaliser: Normaliser) -> None:
        self.normaliser = normaliser
        self.facts: list[z3.BoolRef] = []

    def conjunction(self, relations: Sequence[Relation]) -> z3.BoolRef:
        forms = [(self.normaliser.form(subtract(left, right)), sign) for left, sign, right in relations]
        return z3.And([COMPARISONS[sign](self._value(form), 0) for form, sign in forms])

    def _value(self, form: Form) -> z3.ArithRef:
        total = z3.RealVal(0)
        for term, coefficient in form.items():
            summed = [factor for factor in term.factors if any("#" in index for index in factor[1])]
            values = [self._factor(factor) for factor in term.factors if factor not in summed]
            if term.sums:
                values.append(z3.Real(repr((term.sums, summed))))
            total += z3.Product(z3.RealVal(coefficient), *values)
        return total

    def _factor(self, factor: Factor) -> z3.ArithRef:
        name, indices = factor
        unknown = z3.Real(repr(factor))
        if name == "y":
            self.facts.append(z3.Or(unknown == 1, unknown == -1))
        elif name in ("w.w", "v.v", "x.x") and len(set(indices)) <= 1:
            self.facts.append(unknown >= 0)
        elif name in self.normaliser.opaque:
            operation, forms = self.normaliser.opaque[name]
            self.facts.append(_meaning(operation, unknown, [self._value(form) for form in forms]))
        return unknown


def _meaning(operation: str, result: z3.ArithRef, values: list[z3.ArithRef]) -> z3.BoolRef:
    """Where an operation is undefined nothing is said of it, so no proof can lean on 1/0."""
    value = values[0]
    match operation:
        case "invert":
            return z3.Implies(value != 0, result * value == 1)
        case "sqrt":
            return z3.Implies(value >= 0, z3.And(result >= 0, result * result == value))
        case "sign":
            return result == z3.If(value > 0, 1, z3.If(value < 0, -1, 0))
    return result == reduce(lambda a, b: z3.If(a > b if operation == "max" else a < b, a, b), values)


def proves(given: Sequence[Relation], claims: Sequence[Relation], normaliser: Normaliser) -> bool:
    """Whether z3 shows that `given` can hold, and that the `claims` hold whenever it does."""
    translation = _Translation(normaliser)
    hypothesis, conclusion = translation.conjunction(given), translation.conjunction(claims)

    def outcome(*formulas: z3.BoolRef) -> z3.CheckSatResult:
        solver = z3.SolverFor("QF_NRA")
        solver.set(rlimit=MAX_STEPS, timeout=MAX_MILLISECONDS)
        solver.add(*translation.facts, *formulas)
        return solver.check()

    return bool(outcome(hypothesis, z3.Not(conclusion)) == z3.unsat and outcome(hypothesis) == z3.sat)

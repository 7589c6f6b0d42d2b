"""The derived formulas against the code that solves."""

from fractions import Fraction
from itertools import islice, product

import numpy as np
import pytest

import svmqp
from svmqp.derivations import chapter
from svmqp.derivations.chapters.hard_margin_dual import DUAL
from svmqp.derivations.chapters.smo import derived_step
from svmqp.derivations.chapters.worked_example import X, Y
from svmqp.formulations import dual, hard_margin, soft_margin
from svmqp.solvers.pair_step import pair_step
from svmqp.solvers.textbook import textbook_smo
from svmqp.symbolic.evaluation import Evaluation
from svmqp.symbolic.examples import arbitrary_points, feasible_points
from svmqp.symbolic.reading import read_expression

FEASIBLE = list(islice(feasible_points(), 150))


def derived(latex, example, definitions=None):
    return Evaluation(example, definitions or {}).value(read_expression(latex), {})


@pytest.mark.parametrize("kernel", [svmqp.Linear(), svmqp.Polynomial(degree=1, gamma=1, coef0=0)], ids=str)
def test_the_dual_is_cvxpys(kernel):
    for example in FEASIBLE[::10]:
        x, y, alpha = (np.array(example[name], float) for name in ("x", "y", "alpha"))
        formulation = dual.build(svmqp.Problem(x, y, C=example["C"], kernel=kernel))
        for name, variable in formulation.variables.items():
            variable.value = {"alpha": alpha, "w": (alpha * y) @ x}[name]
        assert all(constraint.value() for constraint in formulation.constraints.values())
        assert formulation.program.objective.value == pytest.approx(derived(DUAL, example), abs=1e-9)


@pytest.mark.parametrize(
    ("module", "name"), [(hard_margin, "hard-margin-dual"), (soft_margin, "soft-margin-dual")]
)
def test_the_lagrangian_is_cvxpys(module, name):
    lagrangian = next(step for step in chapter(name).steps if "lagrangian" in getattr(step, "name", ""))
    for example in islice(arbitrary_points(), 15, 30):
        formulation = module.build(svmqp.Problem(example["x"], example["y"], C=example["C"]))
        for key, variable in formulation.variables.items():
            variable.value = np.array(example[key], float)
        multipliers = {"margin": example["alpha"], "slack": example["mu"]}
        penalties = (
            constraint.expr.value @ multipliers[key] for key, constraint in formulation.constraints.items()
        )
        expected = derived(lagrangian.latex.partition("=")[2], example)
        assert formulation.program.objective.value + sum(penalties) == pytest.approx(expected, abs=1e-9)


def test_the_worked_examples_dual_is_that_of_its_points():
    for alpha in product(range(3), repeat=3):  # Three values of each fix a quadratic.
        example = {"x": X, "y": Y, "alpha": list(alpha)}
        assert derived("W", example, chapter("worked-example").definitions()) == derived(DUAL, example)


def test_the_pair_step_is_the_derived_one():
    clipped = set()
    for example in FEASIBLE:
        E1, E2, eta = derived_step(example, 0, 1, ["E_1", "E_2", r"\eta"])
        if eta > 0:
            alpha, C = map(Fraction, example["alpha"][:2]), Fraction(example["C"])
            _, _, low, high, unclipped = step = pair_step(*alpha, *example["y"][:2], C, C, E1, E2, eta)
            quantities = [r"\alpha_1^{new}", r"\alpha_2^{new}", "L", "H", r"\alpha_2^{unc}"]
            assert list(step) == derived_step(example, 0, 1, quantities)
            clipped.add((example["y"][0] == example["y"][1], (unclipped > high) - (unclipped < low)))
    assert len(clipped) == 6


def test_textbook_smo_takes_the_derived_steps():
    x, y = [[0, 3], [3, 0], [1, 2], [1, 4], [3, 4]], [-1, -1, 1, 1, 1]
    state = {"x": x, "y": y, "alpha": [0] * 5, "b": 0, "C": 10}
    steps = list(islice(textbook_smo(svmqp.Problem(x, y, C=10), exact=True), 6))
    for step in steps:
        quantities = ["E_1", "E_2", r"\eta", "L", "H", "b_1", "b_2"]
        expected = derived_step(state, step.first, step.second, quantities)
        assert [step.E1, step.E2, step.eta, step.low, step.high, step.b1, step.b2] == expected
        state |= {"alpha": list(step.alpha), "b": step.b}
    assert len(steps) > 2


def test_verify_reports_the_derived_gap():
    w, b, alpha = [0.75, 0.5], -2.5, [0.125, 0.125, 0.25]
    xi = np.maximum(0, 1 - np.array(Y) * (np.array(X) @ w + b))
    example = {"x": X, "y": Y, "w": w, "b": b, "alpha": alpha, "xi": list(xi), "C": [1, 1, 1]}
    P, D = (derived(name, example, chapter("duality-gap").definitions()) for name in "PD")
    assert svmqp.verify(svmqp.Problem(X, Y), alpha=alpha, b=b, w=w).gap == pytest.approx((P - D) / P)

from fractions import Fraction
from itertools import islice

import numpy as np
import pytest

import svmqp
from svmqp.errors import TooLargeError
from svmqp.solvers import textbook
from svmqp.solvers.textbook import textbook_smo


def test_li_hang_is_one_step_that_can_be_done_by_hand():
    (step,) = textbook_smo(svmqp.Problem([[3, 3], [4, 3], [1, 1]], [1, 1, -1], C=np.inf), exact=True)
    quarter = Fraction(1, 4)
    assert (step.first, step.second, step.E1, step.E2, step.eta) == (0, 2, -1, 1, 8)
    assert (step.unclipped, step.low, step.high) == (quarter, 0, np.inf)
    assert (step.b1, step.b2, step.b, step.alpha) == (-2, -2, -2, (quarter, 0, quarter))


def test_exact_steps_obey_the_definitions():
    random = np.random.default_rng(1)
    X, y = random.integers(-4, 5, (12, 2)), np.tile([1, -1], 6)
    C = Fraction(1, 10) * np.array([0, 1, 2] * 4)
    problem = svmqp.Problem(X, y, Fraction(1, 10), sample_weight=[0, 1, 2] * 4)
    K, alpha, b, dual = (X @ X.T).astype(object), np.zeros(12, object), 0, 0
    steps = list(islice(textbook_smo(problem, exact=True), 40))
    assert len(steps) > 5
    for step in steps:
        pair = [step.first, step.second]
        assert list((K @ (alpha * y) + b - y)[pair]) == [step.E1, step.E2]
        alpha, b = np.array(step.alpha), step.b
        assert all(isinstance(value, Fraction) for value in [*alpha, b])
        assert alpha[step.second] == min(max(step.unclipped, step.low), step.high)
        assert alpha @ y == 0 and (alpha >= 0).all() and (alpha <= C).all()
        assert list((y - K @ (alpha * y))[pair]) == [step.b1, step.b2]
        before, dual = dual, alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2
        assert dual > before


@pytest.mark.parametrize("exact", [False, True])
def test_the_last_b_is_optimal_where_the_midpoint_is_not(exact):
    problem = svmqp.Problem([[1], [0], [2]], [1, -1, 1], C=0.25)
    (step,) = textbook_smo(problem, exact=exact)
    assert (step.b1 + step.b2) / 2 == -0.125
    assert (step.b_low, step.b_high) == svmqp.solve(problem).b_interval == (0.5, 0.75)
    assert step.b_low <= step.b <= step.b_high


def test_a_pair_without_curvature_goes_to_its_bounds():
    (step,) = textbook_smo(svmqp.Problem([[2], [2]], [1, -1], C=3))
    assert (step.eta, step.alpha) == (0, (3, 3))


def test_negative_curvature_takes_the_better_end():
    problem = svmqp.Problem([[1], [2]], [1, -1], kernel=svmqp.Sigmoid(gamma=1))
    (step,) = textbook_smo(problem)
    assert step.eta < 0 and step.alpha == (1, 1)


def test_an_early_stop_still_has_a_valid_b():
    problem = svmqp.Problem([[1], [0], [2], [0.5]], [1, -1, 1, 1], C=1e-12)
    assert textbook.answer(problem, 1e-7).b == pytest.approx(1)


def test_a_spent_budget_and_an_unbounded_dual_raise(make, monkeypatch):
    with pytest.raises(svmqp.ConvergenceError, match="without limit"):
        textbook.answer(svmqp.Problem([[2], [2]], [1, -1], C=np.inf), 1e-9)
    monkeypatch.setattr(textbook, "MOST_STEPS", 3)
    with pytest.raises(svmqp.ConvergenceError, match="budget of 3 steps"):
        textbook.answer(make(), 1e-9)


def test_refusals_name_their_cause(make):
    with pytest.raises(svmqp.InputError, match="irrational"):
        next(textbook_smo(make(kernel=svmqp.RBF()), exact=True))
    with pytest.raises(svmqp.InputError, match="only the model svc"):
        next(textbook_smo(make("svr")))
    with pytest.raises(TooLargeError, match="1,000 rows"):
        next(textbook_smo(svmqp.Problem(np.zeros((1002, 1)), [1, -1] * 501)))

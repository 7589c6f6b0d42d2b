"""Values from textbooks, papers and LIBSVM's own output."""

from fractions import Fraction as F

import numpy as np
import pytest

import svmqp

HARD = float("inf")


def test_li_hang_example():
    exact = svmqp.solve_exact(svmqp.Problem([[3, 3], [4, 3], [1, 1]], [1, 1, -1], HARD))
    assert (list(exact.w), exact.b, list(exact.alpha)) == ([F(1, 2), F(1, 2)], -2, [F(1, 4), 0, F(1, 4)])
    assert isinstance(exact.b, F)


@pytest.mark.parametrize("method", ["auto", "hard_margin", "dual", "smo", "textbook_smo"])
def test_li_hang_exercise(method):
    problem = svmqp.Problem([[1, 2], [2, 3], [3, 3], [2, 1], [3, 2]], [1, 1, 1, -1, -1], HARD)
    solution = svmqp.solve(problem, method)
    np.testing.assert_allclose([*solution.w, solution.b], [-1, 2, -2], atol=1e-7)
    np.testing.assert_allclose(solution.alpha, [0.5, 0, 2, 0, 2.5], atol=1e-7)
    assert list(solution.support) == [0, 2, 4]
    assert solution.hard_margin_C == 2.5


def test_haykin_xor():
    X = [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    exact = svmqp.solve_exact(svmqp.Problem(X, [-1, 1, 1, -1], HARD, svmqp.Polynomial(2, 1, 1)))
    assert (list(exact.alpha), exact.b, exact.objective) == ([F(1, 8)] * 4, 0, F(1, 4))


@pytest.mark.parametrize(("C", "w", "reach"), [(1, 1, 0), (0.5, 1, 0), (0.25, 0.5, 0.5), (0.125, 0.25, 0.75)])
def test_burges_and_crisp_interval(C, w, reach):
    solution = svmqp.solve(svmqp.Problem([[1], [-1]], [1, -1], C))
    assert (solution.w[0], solution.b, solution.b_interval) == (w, 0, (-reach, reach))


def test_libsvm_faq_two_points():
    solution = svmqp.solve(svmqp.Problem([[1], [-1]], [1, -1], kernel=svmqp.RBF(1)))
    assert solution.objective == pytest.approx(1 + np.exp(-4), rel=1e-15)


@pytest.mark.parametrize(
    ("name", "gamma", "objective", "counts"),
    [
        ("heart_scale", 1 / 13, 100.8773, (132, 107)),
        ("heart_scale", 0.07, 101.8551, (130, 107)),
        ("a1a", 1 / 119, 673.0314, (754, 722)),
    ],
)
def test_libsvm_transcripts(data_dir, name, gamma, objective, counts):
    solution = svmqp.solve(svmqp.Problem(*svmqp.read_data(data_dir / name), kernel=svmqp.RBF(gamma)))
    assert solution.objective == pytest.approx(objective, abs=5e-5)
    assert (len(solution.support), solution.bounded.sum()) == counts


@pytest.mark.parametrize(
    ("C", "kernel", "errors"),
    [
        (1e4, svmqp.Linear(), 54),
        (0.01, svmqp.Linear(), 52),
        (1, svmqp.Polynomial(4, 1, 1), 36),
        (1, svmqp.RBF(1), 32),
    ],
)
def test_esl_training_errors(data_dir, C, kernel, errors):
    X, y = svmqp.read_data(data_dir / "textbook/esl_mixture.csv")
    assert (svmqp.solve(svmqp.Problem(X, y, C, kernel)).predict(X) != y).sum() == errors


def test_esl_optima(data_dir):
    problem = svmqp.Problem(*svmqp.read_data(data_dir / "textbook/esl_mixture.csv"), C=10_000)
    solution = svmqp.solve(problem)
    assert (round(solution.objective, 6), round(solution.b, 8)) == (1229796.443539, -0.73142188)
    assert len(solution.support) == 124
    assert svmqp.solve(problem.replace(C=0.01)).b_interval == pytest.approx((-0.275025, -0.274189), abs=1e-6)

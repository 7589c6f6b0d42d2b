from fractions import Fraction as F

import numpy as np
import pytest
from draws import draw
from flint import arb, arb_mat, ctx

import svmqp
from svmqp.answer import Answer
from svmqp.judge import assess

exactly = np.vectorize(F, otypes=[object])
X = np.array([[0, 1], [1, 3], [4, 2], [2, 0], [3, 4], [5, 1], [2, 2], [6, 3]], float)
Y = np.repeat([-1, 1], 4)


@pytest.mark.parametrize("seed", range(40))
def test_exact_solutions_meet_the_kkt_conditions_in_plain_fractions(seed):
    problem = draw(seed, most_rows=25).replace(kernel=svmqp.Linear())
    problem = problem.replace(C=1e12) if problem.hard else problem
    s = svmqp.solve_exact(problem)
    X, y, C = exactly(problem.X), problem.y.astype(int), F(problem.C) * exactly(problem.sample_weight)
    margins = y * (X @ s.w + s.b)
    assert list(s.w) == list((s.alpha * y) @ X)
    assert s.alpha @ y == 0
    assert ((s.alpha >= 0) & (s.alpha <= C)).all()
    assert (margins[s.alpha < C] >= 1).all()
    assert (margins[s.alpha > 0] <= 1).all()
    assert s.objective == s.w @ s.w / 2 + C @ s.xi == s.alpha.sum() - s.w @ s.w / 2


def test_a_float_is_binary_and_a_fraction_is_itself():
    assert svmqp.solve_exact(svmqp.Problem([[F(-1, 10)], [F(1, 10)]], [-1, 1], float("inf"))).w[0] == 10
    assert svmqp.solve_exact(svmqp.Problem([[-0.1], [0.1]], [-1, 1], float("inf"))).w[0] == 1 / F(0.1)
    exact = svmqp.solve_exact(svmqp.Problem([[-1], [1]], [-1, 1], F(1, 3)).replace())
    assert exact.b_interval == (F(-1, 3), F(1, 3))
    assert exact.decision_function([[F(1, 7)]])[0] == F(2, 21)


def test_points_that_float64_merges_are_separable_in_fractions():
    problem = svmqp.Problem([[F(1)], [1 + F(1, 10**30)]], [-1, 1], float("inf"))
    assert svmqp.solve_exact(problem).w[0] == 2 * 10**30


@pytest.mark.parametrize(("kernel", "distance"), [(svmqp.RBF(0.25), 2), (svmqp.Laplacian(0.25), 1)])
def test_balls_contain_the_solution_of_the_active_equations(kernel, distance):
    exact = svmqp.solve_exact(svmqp.Problem(X, Y, 2, kernel))
    free = np.flatnonzero(exact.rounded.free).tolist()
    with ctx.workprec(500):
        K = np.vectorize(lambda t: arb(t).exp())(-0.25 * (abs(X[:, None] - X) ** distance).sum(axis=2))
        held = (2 * Y * exact.rounded.bounded).astype(object)
        system = arb_mat([[*K[i, free], 1] for i in free] + [[1] * len(free) + [0]])
        *beta, b = system.solve(arb_mat(len(free) + 1, 1, [*(Y - K @ held)[free], -held.sum()])).entries()
        for ball, value in zip([*exact.alpha[free], exact.b], [*map(abs, beta), b], strict=True):
            assert ball.contains(value)
            assert ball.rad() < 1e-20


def test_balls_are_found_for_duplicate_support_vectors():
    exact = svmqp.solve_exact(svmqp.Problem([[-1], [1], [1]], [-1, 1, 1], float("inf"), svmqp.RBF(1)))
    with ctx.workprec(500):
        assert (exact.alpha[1] + exact.alpha[2]).contains(1 / (1 - arb(-4).exp()))
        assert exact.decision_function([[0]])[0].contains(0)


@pytest.mark.parametrize("C", [0.3, 1e6, float("inf")])
@pytest.mark.parametrize("kernel", [svmqp.Linear(), svmqp.Polynomial(2, 1, 1), svmqp.RBF(0.25)])
def test_a_certificate_holds_for_any_candidate(kernel, C):
    problem = svmqp.Problem(X + 3 * Y[:, None] * (C > 1e6), Y, C, kernel)
    best, random = svmqp.solve(problem), np.random.default_rng(0)
    tight = svmqp.certify(problem, best)
    assert tight.width < 1e-30
    assert float(tight.lower) == pytest.approx(best.objective, rel=1e-15)
    for noise in 0, 1e-9, 1e-3, 10:
        alpha = best.alpha + noise * best.alpha.max() * random.normal(size=8)
        bounds = svmqp.certify(problem, alpha=alpha, b=best.b + noise)
        assert bounds.lower <= tight.upper
        assert tight.lower <= bounds.upper
        apart = (alpha - best.alpha) * Y
        assert apart @ kernel(problem.X, problem.X) @ apart <= bounds.radius**2
        assert noise or bounds.width < 1e-6


@pytest.mark.parametrize("kernel", [svmqp.Linear(), svmqp.RBF(0.25)])
def test_the_judge_computes_the_textbook_gap(kernel):
    """The judge sums the gap term by term; here it is P - D as written."""
    alpha, b = np.array([0.5, 0.25, 1, 0, 0.75, 0.5, 0.125, 0.375]), -0.3
    K = kernel(X, X)
    square = (alpha * Y) @ K @ (alpha * Y)
    P = square / 2 + np.maximum(0, 1 - Y * (K @ (alpha * Y) + b)).sum()
    D = alpha.sum() - square / 2
    report = assess(svmqp.Problem(X, Y, 1, kernel), Answer(alpha, b), 1e-6)
    assert (report.objective, report.dual_objective, report.gap) == pytest.approx((P, D, (P - D) / P))
    assert report.verdict == "fail"


@pytest.mark.parametrize("part", ["alpha", "b", "w"])
def test_nan_fails(part):
    best = svmqp.solve(svmqp.Problem(X, Y))
    parts = {"alpha": best.alpha, "b": best.b, "w": best.w}
    assert assess(best.problem, Answer(**parts), 1e-9).verdict == "pass"
    assert assess(best.problem, Answer(**parts | {part: parts[part] * np.nan}), 1e-9).verdict == "fail"

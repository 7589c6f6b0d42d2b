from fractions import Fraction

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.svm import SVC

import svmqp
from svmqp import RBF, InputError, Linear, Problem, solve, verify
from svmqp.answer import Answer
from svmqp.oracle import audit_answer, failure

LI_HANG = Problem([[3, 3], [4, 3], [1, 1]], [1, 1, -1])


def by_svc(problem, **options):
    gamma = getattr(problem.kernel, "gamma", "scale")
    model = SVC(C=problem.C, kernel=problem.kernel.name, gamma=gamma, **options).fit(problem.X, problem.y)
    alpha = np.zeros(problem.n)
    alpha[model.support_] = abs(model.dual_coef_[0])
    return Answer(alpha, model.intercept_[0], model.coef_[0] if problem.linear else None)


@pytest.mark.parametrize("model", ["svc", "nu_svc", "svr", "nu_svr", "one_class"])
@pytest.mark.parametrize("kernel", [Linear(), RBF(0.5)], ids=str)
def test_an_optimum_passes_in_every_form(cancer, model, kernel):
    problem = Problem(*cancer, kernel=kernel, model=model)
    s = solve(problem)
    forms = [{"alpha": s}, {"alpha": s.alpha}, {"alpha": s.alpha, "b": s.b, "w": s.w}]
    forms += [{"w": s.w, "b": s.b}] * problem.linear + [{"alpha": s.beta, "b": s.b}] * problem.regression
    for form in forms:
        finding = verify(problem, **form)
        assert finding and finding.diagnosis is None and not len(finding.failing_rows)
    assert verify(problem, s.alpha, s.b + 0.1).diagnosis.code == "wrong_intercept"


def test_an_exact_solution_is_judged_against_the_problem_given():
    exact = svmqp.solve_exact(LI_HANG)
    assert verify(LI_HANG, exact).gap == 0
    assert verify(LI_HANG.replace(C=Fraction(1, 8)), exact).diagnosis.code == "wrong_C"


@pytest.mark.parametrize(("b", "verdict"), [(-1, "pass"), (0.25, "pass"), (-1.1, "fail"), (0.3, "fail")])
def test_any_b_in_the_interval_passes(b, verdict):
    problem = Problem([[0], [1], [3], [6]], [-1, -1, 1, 1], C=1 / 64)
    alpha = np.full(4, 1 / 64)
    assert verify(problem, alpha, b).verdict == verdict
    assert audit_answer(problem, Answer(alpha, b), 1e-3).verdict == verdict
    assert audit_answer(problem, Answer(None, b, [0.125]), 1e-3).verdict == verdict


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_any_optimal_alpha_passes(share):
    problem = Problem([[0], [0], [2]], [-1, -1, 1])
    assert verify(problem, [share / 2, (1 - share) / 2, 0.5], -1)


NEARBY = [
    ("wrong_C", "your C divided by n", lambda p: {"C": 1 / p.n}),
    ("wrong_C", "C = 7.3,", lambda p: {"C": 7.3}),
    ("wrong_C", "1 in class 0 and 3 in class 1", lambda p: {"sample_weight": 2 + p.y}),
    ("wrong_gamma", "1 / (2 sigma^2) with your gamma as sigma ", lambda p: {"kernel": RBF(2.0)}),
    ("wrong_gamma", "gamma = 0.045,", lambda p: {"X": 0.3 * p.X}),
    ("rescaled_features", "standardised", lambda p: {"X": (p.X - p.X.mean(0)) / p.X.std(0)}),
    ("penalised_intercept", "constant feature 1,", lambda p: {"intercept": "penalised"}),
    ("equality_violated", "no intercept", lambda p: {"intercept": "absent"}),
    ("squared_hinge", "squared", lambda p: {"loss": "squared_hinge"}),
]


@pytest.mark.parametrize(("code", "words", "changes"), NEARBY)
def test_the_problem_that_was_solved_is_named(cancer, code, words, changes):
    problem = Problem(*cancer, kernel=RBF(0.5))
    s = solve(problem.replace(**changes(problem)))
    for finding in verify(problem, s.alpha, s.b), audit_answer(problem, Answer(s.alpha, s.b), 1e-3):
        assert (finding.verdict, finding.diagnosis.code) == ("fail", code)
        assert words in finding.diagnosis.message


@pytest.mark.parametrize(("code", "words", "changes"), [NEARBY[k] for k in (0, 5, 6, 8)])
def test_it_is_named_from_w_and_b_alone(cancer, code, words, changes):
    problem = Problem(*cancer)
    s = solve(problem.replace(**changes(problem)))
    diagnosis = verify(problem, w=s.w, b=s.b).diagnosis
    assert diagnosis.code == code and words in diagnosis.message


def test_signs_and_symptoms(cancer):
    problem = Problem(*cancer)
    s = solve(problem)
    row = np.flatnonzero(s.bounded)[0]
    spike = np.eye(problem.n)[row] / 2
    assert verify(problem, s.alpha, -s.b).diagnosis.code == "intercept_sign"
    assert verify(problem, s.alpha, -s.b, -s.w).diagnosis.code == "labels_swapped"
    assert verify(problem, s.alpha - spike, s.b).diagnosis.code == "equality_violated"
    assert verify(problem, s.alpha, s.b, s.w[::-1]).diagnosis.code == "unexplained"
    assert "signed" in verify(problem, s.beta, s.b).diagnosis.message
    outside = verify(problem, s.alpha + spike, s.b)
    assert (outside.diagnosis.code, outside.failing_rows[0]) == ("box_violated", row)


@pytest.mark.parametrize("steps", [1, 5, 12, 20])
@pytest.mark.parametrize("kernel", [Linear(), RBF(0.5)], ids=str)
@pytest.mark.filterwarnings("ignore:Solver terminated early")
def test_an_early_stop_is_given_no_other_cause(cancer, steps, kernel):
    problem = Problem(*cancer, kernel=kernel)
    assert audit_answer(problem, by_svc(problem, max_iter=steps), 1e-3).diagnosis.code == "stopped_early"


def test_a_wrong_C_is_found_behind_a_loose_tolerance(cancer):
    problem = Problem(*cancer, kernel=RBF(0.5))
    answer = by_svc(problem.replace(C=10))
    assert "C = 10, not 1 (KKT violation" in verify(problem, answer.alpha, answer.b).diagnosis.message


@pytest.mark.parametrize(
    ("stated", "used", "words"),
    [(Linear(), RBF(0.5), "rbf kernel at gamma = 0.5,"), (RBF(0.5), Linear(), "the linear kernel")],
)
def test_the_other_default_kernel_is_named(cancer, stated, used, words):
    answer = by_svc(Problem(*cancer, kernel=used))
    assert words in verify(Problem(*cancer, kernel=stated), answer.alpha, answer.b).diagnosis.message


@pytest.mark.parametrize(("tol", "said"), [(1e-3, True), (0.5, False)])
def test_an_answer_as_good_as_libsvms_is_told_so(cancer, tol, said):
    problem = Problem(*cancer, kernel=RBF(0.5))
    answer = by_svc(problem, tol=tol)
    diagnosis = verify(problem, answer.alpha, answer.b).diagnosis
    assert diagnosis.code == "stopped_early"
    assert ("usual tolerance" in diagnosis.message) == said


def test_the_search_gives_up_in_time(cancer, monkeypatch):
    monkeypatch.setattr(failure, "SEARCH_SECONDS", -1)
    problem = Problem(*cancer)
    s = solve(problem.replace(C=2))
    assert "ran out of time" in verify(problem, s.alpha, s.b).diagnosis.message


def test_lost_digits_and_interior_points_keep_the_promise(cancer):
    problem = Problem(*cancer, C=1 / 3)
    answer, interior = by_svc(problem), solve(problem, "soft_margin", 1e-6)
    assert audit_answer(problem, Answer(answer.alpha.round(6), round(answer.b, 6), answer.w.round(6)), 1e-3)
    assert audit_answer(problem, Answer(interior.alpha, interior.b), 1e-3)
    assert audit_answer(problem, Answer(None, answer.b, answer.w), 1e-3)
    assert not audit_answer(problem, Answer(None, answer.b, 1.05 * answer.w), 1e-3, diagnose=False)


def test_a_tolerance_that_any_alpha_meets_passes_only_the_right_one(cancer):
    problem = Problem(*cancer, C=1e-6)
    s = solve(problem)
    lazy = np.where(problem.y < 0, 1e-6, 0)
    lazy[np.argsort(-s.report.decision_values * (problem.y > 0))[: np.sum(problem.y < 0)]] = 1e-6
    finding = audit_answer(problem, Answer(lazy, 1.0), 1e-3)
    assert (finding.checks["kkt_violation"].verdict, finding.verdict) == ("pass", "inconclusive")
    assert audit_answer(problem, Answer(s.alpha, s.b), 1e-3)


def test_the_problem_is_blamed_where_float64_cannot_hold_alpha():
    X, y = load_breast_cancer(return_X_y=True)
    problem = Problem(1e6 * X[:60, :4], y[:60])
    s = solve(problem)
    assert "The problem is at fault" in verify(problem, s.alpha, s.b).diagnosis.message
    assert verify(problem, s)


def test_a_hard_margin_with_no_solution_is_blamed():
    problem = Problem([[0], [1], [2]], [1, -1, 1], C=np.inf)
    assert "classes overlap" in verify(problem, [1, 2, 1], 1).diagnosis.message


def test_a_stationary_point_of_an_indefinite_kernel_does_not_pass(cancer):
    problem = Problem(*cancer, kernel=svmqp.Sigmoid(1.0))
    assert verify(problem, solve(problem, allow_indefinite=True)).verdict == "inconclusive"


@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e300])
@pytest.mark.parametrize("name", ["alpha", "b", "w"])
def test_nan_and_overflow_fail(name, bad):
    given = {
        "alpha": None if name == "w" else np.array([0.25, 0, 0.25]),
        "b": -2.0,
        "w": np.array([0.5, 0.5]),
    }
    given[name] = given[name] + bad
    assert verify(LI_HANG, **given).verdict == audit_answer(LI_HANG, Answer(**given), 1e-3).verdict == "fail"


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"b": 1}, "needs alpha"),
        ({"alpha": [0.25, 0.25]}, "need a 0"),
        ({"w": [1, 2, 3]}, "2 entries"),
        ({"w": [1, 2], "b": [1, 2]}, "one number"),
        ({"alpha": "abc"}, "real numbers"),
        ({"w": [1, 2], "tol": 0}, "tol must be"),
    ],
)
def test_bad_input_is_named(given, words):
    with pytest.raises(InputError, match=words):
        verify(LI_HANG, **given)

"""Each test edits one line of one route, and the cross-check must blame that route and no other."""

import inspect
from dataclasses import replace

import numpy as np
import pytest

import svmqp
from svmqp import reference
from svmqp.crosscheck import compare
from svmqp.formulations import dual, hard_margin, nu_svc, one_class, regression, soft_margin, variants
from svmqp.solvers import standard_form, textbook

FAULTS = [
    ("hard_margin", hard_margin.build, "sum_squares(w) / 2", "sum_squares(w)"),
    ("hard_margin", hard_margin.build, ">= 1", ">= 1.001"),
    ("hard_margin", hard_margin.build, "X @ w + b", "X @ w - b"),
    ("soft_margin", soft_margin.build, "sum_squares(w) / 2", "sum_squares(w)"),
    ("soft_margin", soft_margin.build, "C @ xi", "1.001 * C @ xi"),
    ("soft_margin", soft_margin.build, "X @ w + b", "X @ w - b"),
    ("soft_margin", soft_margin.build, '"slack": xi >= 0,', ""),
    ("dual", dual.build, "double_sum / 2", "double_sum"),
    ("dual", dual.build, "alpha <= C", "alpha <= 0.999 * C"),
    ("dual", dual.build, "alpha @ y == 0", "-alpha @ y == 0"),
    ("dual", dual.build, '"balance": alpha @ y == 0,', ""),
    ("smo", standard_form.reduce, "p, totals = -y, [zero]", "p, totals = -2 * y, [zero]"),
    ("smo", standard_form.reduce, "cap = cap * (", "cap = 2 * cap * ("),
    ("smo", standard_form.multiplier, "return -(", "return ("),
    ("smo", standard_form.reduce, '[zero] if problem.intercept == "free" else []', "[]"),
    ("textbook_smo", textbook.read, "K.tolist()", "(2 * K).tolist()"),
    ("textbook_smo", textbook.read, "problem.bounds.tolist()", "(2 * problem.bounds).tolist()"),
    ("textbook_smo", textbook.answer, "(step.b_low + step.b_high)", "-(step.b_low + step.b_high)"),
    ("textbook_smo", textbook.textbook_smo, "alpha, b = [zero] *", "alpha, b = [zero + 0.1] *"),
]
FAULTS_IN_MODELS = [
    ("svr", "smo", standard_form.reduce, '"epsilon") - y', '"epsilon") * 2 - y'),
    ("nu_svr", "smo", standard_form.reduce, "-y, [share / 2, -share / 2]", "-y, [share, -share]"),
    (
        "nu_svc",
        "smo",
        standard_form.reduce,
        "0 * y, [share / 2, -share / 2]",
        "0 * y, [share / 3, -share / 3]",
    ),
    ("one_class", "smo", standard_form.reduce, "[share]", "[share / 2]"),
    ("squared_hinge", "smo", standard_form.reduce, "1 / (2 * cap)", "1 / cap"),
    ("no_intercept", "smo", standard_form.reduce, '== "free"', '!= "penalised"'),
    ("penalised", "smo", standard_form.reduce, '"intercept_scaling")', '"intercept_scaling") / 2'),
    ("svr", "soft_margin", regression.primal, "<= epsilon + xi_star", "<= xi_star"),
    ("nu_svr", "dual", regression.dual, "problem.nu * C.sum()", "problem.nu * C.sum() / 2"),
    ("nu_svc", "dual", nu_svc.dual, "double_sum / 2", "double_sum"),
    ("one_class", "soft_margin", one_class.primal, "problem.nu * s.sum()", "problem.nu"),
    ("squared_hinge", "dual", variants.dual, "(4 *", "(2 *"),
    ("penalised", "soft_margin", variants.primal, "scaling**2", "scaling"),
]


def plant(monkeypatch, function, right, wrong):
    source, namespace = inspect.getsource(function), {}
    assert source.count(right) == 1
    exec(source.replace(right, wrong), function.__globals__, namespace)
    monkeypatch.setattr(function, "__code__", namespace[function.__name__].__code__)


def assert_blames(problem, method):
    result = svmqp.cross_check(problem)
    assert result.verdict == "fail" and not result.ok
    assert [route.method for route in result.routes if route.verdict == "fail"] == [method]
    assert f"FAIL: {method} did not pass" in str(result)


@pytest.mark.parametrize("kernel", [svmqp.Linear(), svmqp.RBF()], ids=str)
@pytest.mark.parametrize(("method", "function", "right", "wrong"), FAULTS)
def test_a_fault_in_a_route(make, monkeypatch, kernel, method, function, right, wrong):
    problem = make(kernel=kernel)
    if method == "hard_margin":
        problem = problem.replace(X=problem.X + 4 * (problem.y[:, None] > 0), C=100)
    plant(monkeypatch, function, right, wrong)
    assert_blames(problem, method)


@pytest.mark.parametrize(("name", "method", "function", "right", "wrong"), FAULTS_IN_MODELS)
def test_a_fault_in_a_model(make, monkeypatch, name, method, function, right, wrong):
    plant(monkeypatch, function, right, wrong)
    assert_blames(make(name), method)


def test_a_small_gap_does_not_excuse_a_wrong_w(monkeypatch):
    """At C = 1e-9 the objective hardly depends on w, so only the comparison can catch this."""
    problem = svmqp.Problem([[0], [1], [3], [1e4]], [-1, -1, 1, 1], C=1e-9)
    plant(monkeypatch, soft_margin.build, "sum_squares(w) / 2", "sum_squares(w) / 2.0004")
    route = svmqp.cross_check(problem).routes[1]
    assert route.solution.report.verdict == "pass"
    assert (route.verdict, route.checks["w"].verdict) == ("fail", "fail")


def test_nan_fails(make, monkeypatch):
    plant(monkeypatch, textbook.answer, "np.array(step.alpha)", "np.nan * np.array(step.alpha)")
    assert_blames(make(), "textbook_smo")


def test_b_and_alpha_are_measured_from_the_optimal_set():
    problem = svmqp.Problem([[0, 0], [0, 2], [2, 1], [2, 3], [5, 0]], [-1, -1, 1, 1, 1], C=10)
    best = reference.solve(problem)

    def having(alpha):
        return replace(best, answer=replace(best.answer, alpha=np.array(alpha), bits=0))

    ends = having([0.25, 0.25, 0.5, 0, 0]), having([0, 0.5, 0.25, 0.25, 0])
    assert compare.alpha_distance(*ends, unique=False).value == 0
    assert compare.alpha_distance(*ends, unique=True).verdict == "fail"
    stray = compare.alpha_distance(having([0.25, 0.25, 0.49, 0, 0.01]), ends[0], unique=False)
    assert (stray.verdict, stray.row) == ("fail", 4)
    assert compare.b_distance(best, best, (-2, 0)).value == 0
    assert compare.b_distance(best, best, (-0.99, 0)).verdict == "fail"

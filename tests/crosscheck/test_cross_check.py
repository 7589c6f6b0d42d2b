import json

import numpy as np
import pytest

import svmqp
from svmqp.formulations import features
from svmqp.solvers import textbook
from svmqp.testing.case import hard_cases

KERNELS = [svmqp.Linear(), svmqp.RBF()]


def verdicts(result):
    return {route.method: route.verdict for route in result.routes}


def assert_agreed(result):
    assert result.ok, result
    assert all(verdicts(result)[method] == "pass" for method in ("soft_margin", "dual", "smo"))
    assert all(route.gap <= 1e-7 for route in result.routes if route.solution)


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_every_model(make, model, kernel):
    assert_agreed(svmqp.cross_check(make(model, kernel=kernel, sample_weight=[1, 0, 2.5] * 10)))


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
@pytest.mark.parametrize(("name", "C"), [("iris_pair", 0.1), ("iris_pair", 100), ("breast_cancer", 1)])
def test_bundled_data(name, C, kernel):
    assert_agreed(svmqp.cross_check(svmqp.Problem(*svmqp.read_data(name), C, kernel)))


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("heart_scale", {}),
        ("heart_scale", {"model": "nu_svc"}),
        ("sonar_scale", {"C": 100}),
        ("colon-cancer.gz", {"C": 100}),
        ("textbook/testSetRBF.txt", {"C": 0.1}),
        ("bodyfat_scale", {"model": "svr", "epsilon": 0.001}),
        ("bodyfat_scale", {"model": "svr"}),
    ],
)
def test_public_data(data_dir, name, options, kernel):
    assert_agreed(
        svmqp.cross_check(svmqp.Problem(*svmqp.read_data(data_dir / name), kernel=kernel, **options))
    )


@pytest.mark.parametrize("C", [1, 100])
@pytest.mark.parametrize("name", ["australian", "breast-cancer", "diabetes", "german.numer"])
def test_unscaled_public_data(data_dir, name, C):
    assert_agreed(svmqp.cross_check(svmqp.Problem(*svmqp.read_data(data_dir / name), C)))


@pytest.mark.parametrize("case", hard_cases(), ids=lambda case: case.name)
def test_a_hard_case_shows_no_wrong_answer_as_passed(case):
    problem = case.problem
    result = svmqp.cross_check(problem)
    assert json.loads(json.dumps(result.as_dict(), allow_nan=False))["verdict"] == result.verdict
    if case.status != "optimal":
        error = {"not_separable": svmqp.NotSeparableError, "not_psd": svmqp.IndefiniteKernelError}
        assert result.verdict == "fail" and isinstance(result.error, error[case.status])
        assert len(result.as_dict()["witness"]) == problem.n and "FAIL: the " in str(result)
        return
    # In rbf_flat, what fixes b is below the rounding of K, and so is lost to a primal's factor of it.
    assert result.ok or case.name == "rbf_flat", result
    low, high = case.b_interval
    for route in result.routes:
        if route.verdict == "pass":
            assert route.objective == pytest.approx(case.objective, rel=1e-7, abs=0)
            assert route.b == pytest.approx(np.clip(route.b, low, high), rel=1e-6, abs=1e-6)
        elif route.solution:
            assert f"{route.method}: falls short" in str(result)


@pytest.mark.parametrize(
    ("C", "verdict", "note"),
    [(0.5, "pass", ""), (100, "pass", ""), (0.4, "skipped", "separable, but C too small")],
)
def test_the_hard_margin_takes_part_exactly_when_there_is_no_slack(C, verdict, note):
    route = svmqp.cross_check(svmqp.Problem([[1], [3]], [-1, 1], C)).routes[0]
    assert (route.method, route.verdict, route.note) == ("hard_margin", verdict, note)


def test_without_a_witness_the_reason_is_left_open(make):
    assert svmqp.cross_check(make()).routes[0].note == "C too small, or not separable"


def test_the_hard_margins_alpha_may_leave_the_box():
    result = svmqp.cross_check(svmqp.Problem([[1], [1], [3]], [-1, -1, 1], sample_weight=[0.1, 0.4, 1]))
    assert set(verdicts(result).values()) == {"pass"}
    assert result.routes[0].solution.alpha[0] > 0.2


def test_all_five_routes_take_part_at_infinite_C():
    result = svmqp.cross_check(svmqp.Problem(*svmqp.read_data("li_hang_exercise"), C=np.inf))
    assert set(verdicts(result).values()) == {"pass"}
    assert result.reference.gap == min(route.gap for route in result.routes)


def test_a_free_b_or_alpha_is_no_alarm():
    flat = svmqp.cross_check(svmqp.Problem([[0], [1], [3], [6]], [-1, -1, 1, 1], C=1 / 64))
    assert flat.ok and flat.b_interval == (-1, 0.25) and "Any b in [-1, 0.25]" in str(flat)
    twins = svmqp.cross_check(svmqp.Problem([[0], [0], [2], [2]], [-1, -1, 1, 1]))
    assert twins.ok and twins.alpha_unique is False
    assert np.ptp([route.solution.alpha[0] for route in twins.routes]) > 0.1


def test_a_spent_budget_is_no_disagreement(make, monkeypatch):
    monkeypatch.setattr(textbook, "MOST_STEPS", 3)
    result = svmqp.cross_check(make())
    assert result.ok and verdicts(result)["textbook_smo"] == "not converged"


def test_one_route_alone_is_inconclusive(make, monkeypatch):
    monkeypatch.setattr(features, "MOST_DENSE", 10)
    result = svmqp.cross_check(make("svr", kernel=svmqp.RBF()))
    assert result.verdict == "inconclusive" and not result
    assert verdicts(result) == {"soft_margin": "skipped", "dual": "skipped", "smo": "pass"}
    assert "up to 10 rows, not 30" in str(result)


def test_the_table_fits_and_marks_what_was_derived(make):
    lines = str(svmqp.cross_check(make(kernel=svmqp.RBF()))).splitlines()
    assert max(map(len, lines)) <= 100
    rows = {line.split()[0]: line.split() for line in lines if line}
    stationarity = rows["route"].index("stat")
    assert rows["dual"][stationarity] == "." and float(rows["soft_margin"][stationarity]) < 1e-9


def test_html_keeps_the_users_text_as_text(make):
    html = svmqp.cross_check(make(kernel=lambda A, B: A @ B.T))._repr_html_()
    assert "&lt;lambda&gt;" in html and "<lambda>" not in html and html.count("<tr>") == 8


def test_bad_arguments(make):
    with pytest.raises(svmqp.InputError, match="Problem"):
        svmqp.cross_check([[1]])
    with pytest.raises(svmqp.InputError, match="tol"):
        svmqp.cross_check(make(), tol=0)
    with pytest.raises(svmqp.InputError, match="nu must be above"):
        svmqp.cross_check(make("nu_svc", nu=0.05))

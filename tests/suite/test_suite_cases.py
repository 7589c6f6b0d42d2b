import json

import numpy as np
import pytest

import svmqp
from svmqp.testing import all_cases, export, planted
from svmqp.testing.case import from_record

CASES = all_cases()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_stated_optimum_is_the_one_that_solve_finds(case):
    if case.status != "optimal":
        errors = {"not_separable": svmqp.NotSeparableError, "not_psd": svmqp.IndefiniteKernelError}
        with pytest.raises(errors[case.status]):
            svmqp.solve(case.problem)
        return
    best = svmqp.solve(case.problem)
    assert best.objective == pytest.approx(case.objective, rel=1e-9, abs=0)
    assert best.b_interval == pytest.approx(case.b_interval, rel=1e-7, abs=1e-8)
    if case.problem.linear:
        assert np.linalg.norm(best.w - case.w) <= 1e-8 * np.linalg.norm(case.w)


@pytest.mark.parametrize(
    "kernel", [svmqp.Linear(), svmqp.RBF(), svmqp.Polynomial(2, 1, 1), svmqp.Laplacian()]
)
@pytest.mark.parametrize(("n", "d", "C"), [(8, 1, 1), (9, 20, 3), (60, 2, np.inf), (3000, 5, 4)])
def test_a_planted_optimum_passes_the_judge_at_any_size(kernel, n, d, C):
    case = planted(n, d, C=C, kernel=kernel, weights=n > 8, seed=n)
    finding = svmqp.verify(case.problem, case.alpha, case.b_interval[0], case.w, tol=1e-9)
    assert case.problem.X.shape == (n, d)
    assert finding.verdict == "pass"
    assert finding.objective == pytest.approx(case.objective, rel=1e-9)


def test_the_seed_decides_the_problem():
    assert np.array_equal(planted(20, seed=1).problem.X, planted(20, seed=1).problem.X)
    assert not np.array_equal(planted(20, seed=1).problem.X, planted(20, seed=2).problem.X)


@pytest.mark.parametrize(
    "options",
    [{"n": 3}, {"n": 10**12}, {"n": 9, "seed": -1}, {"n": 9, "C": 0}, {"n": 9, "kernel": svmqp.Sigmoid()}],
)
def test_what_cannot_be_planted_is_refused(options):
    with pytest.raises(svmqp.InputError):
        planted(**options)


def test_an_export_keeps_every_digit(tmp_path):
    export(tmp_path, CASES)
    assert len(list(tmp_path.iterdir())) == 2 * len(CASES)
    for case in CASES:
        record = json.loads((tmp_path / f"{case.name}.json").read_text(), parse_constant=pytest.fail)
        X, y = svmqp.read_data(tmp_path / record["data"])
        assert record["version"] == 1
        assert from_record(record).record() == case.record()
        assert np.array_equal(X.toarray(), case.problem.X)
        assert np.array_equal(y, case.problem.y)

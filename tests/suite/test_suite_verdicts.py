from functools import partial

import numpy as np
import pytest
from small_smo import BUGS, smo

import svmqp
from svmqp.testing import Suite, check_solver

EVERYTHING = {
    "kernels": ["linear", "poly", "rbf", "laplacian", "sigmoid"],
    "weights": True,
    "hard_margin": True,
}
CAUSES = {
    "b_from_bounded": "wrong_intercept",
    "half_applied_step": "equality_violated",
    "infeasible_start": "equality_violated",
    "C_over_n": "wrong_C",
    "gamma_as_sigma": "wrong_gamma",
}


@pytest.mark.parametrize("check", Suite(smo, **EVERYTHING).pytest_parameters())
def test_the_small_smo_passes(check):
    check()


def test_svmqp_passes_every_tier():
    tiers = ["basic", "degenerate", "ill-conditioned"]
    results = check_solver(svmqp.solve, tol=1e-9, tiers=tiers, timeout=None, **EVERYTHING)
    assert {result.status for result in results.cases} == {"passed"}


@pytest.mark.parametrize("bug", BUGS)
def test_each_bug_is_caught_and_shrinks_to_a_snippet_that_fails(bug):
    solver = partial(smo, bug=bug)
    with pytest.raises(AssertionError) as caught:
        check_solver(solver, timeout=None)
    failures = caught.value.results.failures
    assert CAUSES.get(bug, "stopped_early") in {failure.cause for failure in failures}

    building, call = failures[0].snippet.removesuffix(")").rsplit("\n", 1)
    names = {"solver": solver}
    exec(building, names)
    assert names["problem"].n <= 6
    with pytest.raises(AssertionError, match="1 of 1 cases failed"):
        exec(f"{call}, timeout=None)", names)


def test_one_bug_is_described_once_and_every_failure_is_named():
    def solver(problem):
        return smo(problem) | {"b": np.nan}

    results = Suite(solver, timeout=None).run()
    assert str(results).count("overflow in b.") == 1
    assert len(results.failures) > 30 and all(failure.name in str(results) for failure in results.failures)


def test_an_alpha_for_the_support_vectors_only_shrinks():
    def solver(problem):
        found = smo(problem)
        return found | {"alpha": found["alpha"][found["alpha"] > 0]}

    failure = Suite(solver, cases="planted_linear", timeout=None).run().failures[0]
    assert failure.cause == "malformed" and "svmqp.Problem(" in failure.snippet


def loose_interior_point(problem):
    import cvxpy as cp

    alpha, Q = cp.Variable(problem.n), problem.kernel(problem.X, problem.X) * np.outer(problem.y, problem.y)
    constraints = [problem.y @ alpha == 0, alpha >= 0, alpha <= problem.bounds]
    objective = cp.Minimize(cp.quad_form(alpha, cp.psd_wrap(Q)) / 2 - cp.sum(alpha))
    cp.Problem(objective, constraints).solve("CLARABEL", tol_gap_rel=1e-3, tol_feas=1e-3)
    return {"alpha": alpha.value, "b": constraints[0].dual_value}


def test_a_tolerance_on_the_gap_is_as_good_as_one_on_kkt():
    assert check_solver(loose_interior_point, weights=True, timeout=None).ok


def test_the_declared_tolerance_is_enforced():
    assert not Suite(smo, tol=1e-7, cases="planted_linear", timeout=None).run().ok


@pytest.mark.parametrize(("factor", "ok"), [(1, True), (1.03, False)])
def test_an_answer_may_hold_w_alone(factor, ok):
    def primal(problem):
        found = smo(problem)
        return {"w": factor * (found["alpha"] * problem.y) @ problem.X, "b": found["b"]}

    assert Suite(primal, kernels="linear", timeout=None).run().ok == ok


def test_a_wrong_w_fails_where_kkt_and_the_gap_cannot_tell():
    def other_rows(problem):
        return {"alpha": problem.C * np.array([1, 1, 1, 0, 1, 1, 1]), "b": -1}

    def no_rows(problem):
        return {"w": [-3e-10, -2e-10], "b": -1}

    for solver in (other_rows, no_rows):
        assert "w is " in Suite(solver, cases="C_1e-10", timeout=None).run().failures[0].message


@pytest.mark.parametrize(
    "answer",
    [
        None,
        (1, 2),
        {"alpha": [0] * 4},
        {"b": 0},
        {"b": 0, "alpha": [1]},
        {"b": [0, 1], "w": [1]},
        {"b": "x", "w": [1]},
    ],
)
def test_a_malformed_answer_is_a_failed_case(answer):
    assert Suite(lambda _: answer, cases="b_interval", timeout=None).run().failures[0].cause == "malformed"


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("part", ["alpha", "b"])
def test_nan_and_infinity_fail(part, value):
    def solver(problem):
        found = smo(problem)
        return found | {part: found[part] + value}

    assert len(Suite(solver, cases=["w_zero", "rbf_control"], timeout=None).run().failures) == 2


def test_a_problem_with_no_solution_must_be_refused():
    results = Suite(smo, cases="sigmoid_indefinite", kernels="sigmoid", timeout=None).run()
    assert results.failures[0].cause == "no_refusal"


def test_skips_and_expected_failures():
    options = {"cases": ["opposite_duplicates", "class_weights", "w_zero"], "timeout": None}
    suite = Suite(
        partial(smo, bug="skips_eta_zero"), expected_failures={"opposite_duplicates": "eta"}, **options
    )
    results = suite.run()
    assert results.ok
    assert [result.status for result in results.cases] == ["xfailed", "skipped", "passed"]
    marks = [[mark.name for mark in parameter.marks] for parameter in suite.pytest_parameters()]
    assert marks == [["xfail"], ["skip"], []]
    with pytest.raises(AssertionError, match="opposite_duplicates"):
        suite.pytest_parameters()[0].values[0]()


@pytest.mark.parametrize(
    "options",
    [
        {"kernels": ["gauss"]},
        {"kernels": []},
        {"tiers": ["easy"]},
        {"cases": []},
        {"cases": ["nope"]},
        {"expected_failures": ["nope"]},
        {"tol": 0},
        {"timeout": -1},
        {"jobs": 0},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(svmqp.InputError):
        check_solver(smo, **options)

import numpy as np
import pytest
from draws import compare_with_exact, draw, draw_other_model

import svmqp
from svmqp.testing import hard_cases


@pytest.mark.parametrize("case", hard_cases(), ids=lambda case: case.name)
def test_hard_case(case):
    problem = case.problem
    K = problem.kernel(problem.X, problem.X)
    if case.status == "not_separable":
        with pytest.raises(svmqp.NotSeparableError) as refusal:
            svmqp.solve(problem)
        u = refusal.value.witness
        assert (u.min() >= 0, u[problem.y > 0].sum(), u[problem.y < 0].sum()) == (True, 1, 1)
        assert abs(K @ (u * problem.y)).max() < 1e-15
        return
    if case.status == "not_psd":
        with pytest.raises(svmqp.IndefiniteKernelError) as refusal:
            svmqp.solve(problem)
        v = refusal.value.witness
        assert abs(v.sum()) < 1e-15
        assert v @ K @ v < -0.01
        return
    solution = svmqp.solve(problem)
    assert solution.objective == pytest.approx(case.objective, rel=1e-12, abs=0)
    assert solution.b_interval == pytest.approx(case.b_interval, rel=1e-12, abs=1e-12)
    assert solution.b == pytest.approx(np.mean(case.b_interval), rel=1e-12, abs=1e-12)
    assert solution.alpha_unique == case.alpha_unique
    if case.w is not None:
        assert np.linalg.norm(solution.w - case.w) <= 1e-12 * np.linalg.norm(case.w)
    if case.alpha is not None:
        np.testing.assert_allclose(solution.alpha, case.alpha, rtol=1e-12)
    assert svmqp.verify(problem, solution, tol=1e-9).verdict == "pass"


@pytest.mark.parametrize("seed", range(150))
def test_solve_agrees_with_solve_exact(seed):
    compare_with_exact(draw(seed, most_rows=40))


RARE = {
    3048: "overflow at a low precision",
    3857: "f cancels in float64",
    6435: "a tiny weight meets a huge offset",
    6752: "a tiny weight meets a huge feature",
}


@pytest.mark.parametrize("seed", RARE, ids=RARE.values())
def test_rare_draws(seed):
    compare_with_exact(draw(seed))


@pytest.mark.parametrize("seed", range(90))
def test_other_models_agree_with_solve_exact(seed):
    problem = draw_other_model(seed, most_rows=30)
    problem = problem.replace(kernel=svmqp.Linear()) if problem.kernel.radial else problem
    exact = svmqp.solve_exact(problem)
    if problem.model == "nu_svc" and exact.objective == 0:
        with pytest.raises(svmqp.InputError, match="so small"):
            svmqp.solve(problem)
        return
    solution = svmqp.solve(problem)
    assert abs(solution.objective - exact.objective) <= 1e-9 * solution.report.scale
    assert (solution.status == "trivial") == (exact.objective == 0)


@pytest.mark.parametrize("C", [1, 100])
@pytest.mark.parametrize(
    "name", ["australian", "breast-cancer", "diabetes", "german.numer", "svmguide1", "cod-rna.gz"]
)
def test_unscaled_files_are_finished_on_the_active_set(data_dir, name, C):
    X, y = svmqp.read_data(data_dir / name)
    problem = svmqp.Problem(X, y, C)
    solution = svmqp.solve(problem)
    assert solution.gap <= 1e-9
    margins = problem.y * (X @ solution.w + solution.b)
    assert margins[solution.alpha < C].min() >= 1 - 1e-11
    assert margins[solution.alpha > 0].max() <= 1 + 1e-11

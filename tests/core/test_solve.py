import sys
from concurrent.futures import ThreadPoolExecutor

import flint
import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, make_moons

import svmqp
from svmqp.answer import Answer

HARD = float("inf")
KERNELS = [svmqp.Linear(), svmqp.RBF(0.5)]


def blobs(seed, n):
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(n) % 2) * 2 - 1
    return random.normal(size=(n, 4)) + 0.5 * y[:, None], y, random


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("seed", "n"), [(0, 12), (1, 80), (2, 400)])
def test_invariances(seed, n, kernel):
    X, y, random = blobs(seed, n)
    order, copies = random.permutation(n), np.r_[1, 1, 1, random.integers(0, 4, n - 3)]

    def f(X, y, shift=0, **options):
        return svmqp.solve(svmqp.Problem(X, y, 2, kernel, **options)).decision_function(grid + shift)

    grid = random.normal(size=(20, 4))
    expected = f(X, y)
    np.testing.assert_allclose(f(X[order], y[order]), expected, atol=1e-10)
    np.testing.assert_allclose(f(X, -y), -expected, atol=1e-10)
    np.testing.assert_allclose(f(X + 1e3, y, shift=1e3), expected, atol=1e-10)
    np.testing.assert_allclose(f(sparse.csr_array(X), y), expected, atol=1e-10)
    repeated = f(X.repeat(copies, axis=0), y.repeat(copies))
    np.testing.assert_allclose(f(X, y, sample_weight=copies), repeated, atol=1e-10)


def test_smo_meets_the_kkt_conditions_with_a_tiny_cache():
    X, y = make_moons(1500, noise=0.3, random_state=0)
    problem = svmqp.Problem(X, y, 10, svmqp.RBF(2))
    solution = svmqp.solve(problem, "smo", cache_size=0.5)
    K = np.exp(-2 * ((X[:, None] - X) ** 2).sum(axis=2))
    margins = problem.y * (K @ (problem.y * solution.alpha) + solution.b)
    assert margins[solution.alpha < 10].min() >= 1 - 1e-10
    assert margins[solution.alpha > 0].max() <= 1 + 1e-10
    assert solution.objective == pytest.approx(
        solution.alpha.sum() - solution.beta @ K @ solution.beta / 2, 1e-12
    )


@pytest.mark.parametrize("C", [1, 100])
def test_smo_solves_unscaled_real_data(C):
    problem = svmqp.Problem(*load_breast_cancer(return_X_y=True), C)
    np.testing.assert_allclose(svmqp.solve(problem, "smo").w, svmqp.solve(problem).w, rtol=1e-8)


@pytest.mark.parametrize(
    "model",
    [
        {"model": "svr", "epsilon": 5, "C": 30},
        {"model": "nu_svr", "C": 30},
        {"model": "nu_svc", "nu": 0.7},
        {"model": "one_class"},
        {"loss": "squared_hinge"},
        {"intercept": "absent"},
        {"intercept": "penalised", "loss": "squared_hinge", "intercept_scaling": 3},
    ],
)
@pytest.mark.parametrize("kernel", KERNELS)
def test_every_model_has_one_optimum_by_smo_and_by_cvxpy(model, kernel):
    X, y = load_diabetes(return_X_y=True)
    X, y = 10 * X[:240] + 1, y[:240] if "svr" in model.get("model", "") else y[:240] > 140
    problem = svmqp.Problem(X, y, kernel=kernel, **model)
    objectives = [svmqp.solve(problem, method, 1e-8).objective for method in ("smo", "dual")]
    assert objectives == pytest.approx([svmqp.solve(problem).objective] * 2, rel=2e-8)


def test_a_loose_tolerance_is_still_verified_and_a_warm_start_changes_nothing():
    X, y = load_digits(return_X_y=True)
    problem = svmqp.Problem(X, y > 4, 1, svmqp.RBF())
    loose, tight = svmqp.solve(problem, tol=1e-3), svmqp.solve(problem)
    assert 0 <= loose.objective / tight.objective - 1 <= loose.gap * 1.01 <= 1.01e-3
    warm = svmqp.solve(problem, start=svmqp.solve(problem.replace(C=3)).alpha)
    np.testing.assert_allclose(warm.alpha, tight.alpha, atol=1e-9)


def test_an_unreachable_tolerance_raises_with_the_best_point():
    problem = svmqp.Problem(*blobs(0, 300)[:2], kernel=svmqp.RBF())
    with pytest.raises(svmqp.ConvergenceError, match="limit") as failure:
        svmqp.solve(problem, "smo", tol=1e-30)
    assert failure.value.best.status == "unverified"
    assert failure.value.best.gap < 1e-12


def test_every_kind_of_point():
    X = [[-1], [1], [3], [0.5], [0], [-0.5]]
    solution = svmqp.solve(svmqp.Problem(X, [-1, 1, 1, 1, 1, 1], 100, sample_weight=[1, 1, 1, *[1e-4] * 3]))
    points = solution.points
    assert list(points.kind) == [
        "on_margin",
        "on_margin",
        "outside",
        "inside",
        "on_boundary",
        "misclassified",
    ]
    assert list(points.functional_margin) == list(points.geometric_margin) == [1, 1, 3, 0.5, 0, -0.5]
    assert list(points.slack_distance) == [0, 0, 0, 0.5, 1, 1.5]


@pytest.mark.parametrize("copies", [1, 40])
@pytest.mark.parametrize(("kernel", "alpha"), [(svmqp.Linear(), 0.5), (svmqp.RBF(1), 1 / (1 - np.exp(-4)))])
def test_the_range_of_alpha_and_the_least_hard_C(kernel, alpha, copies):
    """Copies of a support vector share its multiplier in any way, and most evenly at the least C."""
    X, y = [[-1]] * 2 * copies + [[1]] * 3 * copies, [-1] * 2 * copies + [1] * 3 * copies
    solution = svmqp.solve(svmqp.Problem(X, y, HARD, kernel))
    assert not solution.alpha_unique
    np.testing.assert_allclose(solution.alpha_range(), [[0, alpha]] * len(y), atol=1e-9)
    assert solution.hard_margin_C == pytest.approx(alpha / (2 * copies))
    assert svmqp.solve(solution.problem.replace(C=0.99 * solution.hard_margin_C)).xi.any()


@pytest.mark.parametrize("kernel", [svmqp.Linear(), svmqp.Polynomial(2, 1, 1)])
@pytest.mark.parametrize("n", [60, 1000])
def test_overlapping_classes_have_a_witness(kernel, n):
    X, y, _ = blobs(3, n)
    X = X[:, :2]
    with pytest.raises(svmqp.NotSeparableError) as refusal:
        svmqp.solve(svmqp.Problem(X, y, HARD, kernel))
    u = refusal.value.witness
    assert u.min() >= 0
    assert [u[y > 0].sum(), u[y < 0].sum()] == pytest.approx([1, 1], rel=1e-14)
    assert abs(kernel(X, X) @ (u * y)).max() < 1e-12
    assert svmqp.solve(svmqp.Problem(X, y, 1, kernel)).hard_margin_C == np.inf


def test_a_nu_too_small_gives_the_useful_range():
    problem = svmqp.Problem(*blobs(0, 200)[:2], model="nu_svc", nu=0.05)
    with pytest.raises(svmqp.InputError, match="above about") as refusal:
        svmqp.solve(problem)
    least = float(str(refusal.value).split("above about ")[1].split()[0])
    assert svmqp.solve(problem.replace(nu=least + 0.002)).rho > 0
    with pytest.raises(svmqp.InputError, match="so small"):
        svmqp.solve(problem.replace(nu=least - 0.002))


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_tube_wider_than_the_targets_is_trivial(kernel):
    X, _, random = blobs(0, 300)
    solution = svmqp.solve(svmqp.Problem(X, random.random(300) / 10, kernel=kernel, model="svr"))
    assert (solution.status, solution.objective, len(solution.support)) == ("trivial", 0, 0)


@pytest.mark.parametrize("model", ["svc", "svr"])
def test_wide_data_in_a_cache_too_small_for_its_rows(model):
    random = np.random.default_rng(0)
    X = random.normal(size=(500, 300))
    problem = svmqp.Problem(X, np.sign(X[:, :3].sum(axis=1)), kernel=svmqp.RBF(), model=model)
    cramped, roomy = svmqp.solve(problem, cache_size=1), svmqp.solve(problem)
    np.testing.assert_allclose(cramped.beta, roomy.beta, atol=1e-9)


def test_rationals_rescue_the_second_solver_when_the_first_gives_nothing(monkeypatch):
    def nothing(form, options):
        return iter(())

    def idle(form, options):
        yield Answer(np.zeros(form.problem.n))

    monkeypatch.setattr("svmqp.reference.automatic.solvers", lambda *_: [nothing, idle])
    monkeypatch.setattr("svmqp.reference.automatic.cost", lambda problem, best: 0.1 if best else 5.0)
    assert svmqp.solve(svmqp.Problem([[3, 3], [4, 3], [1, 1]], [1, 1, -1])).b == -2


@pytest.mark.parametrize("method", ["auto", "smo", "dual"])
@pytest.mark.parametrize("kernel", [svmqp.Linear(), svmqp.RBF()], ids=str)
@pytest.mark.parametrize("model", ["svr", "nu_svr"])
def test_an_offset_in_the_targets_moves_only_b(model, kernel, method):
    random = np.random.default_rng(0)
    X = random.normal(size=(250, 3))
    y = np.round(1024 * (X[:, 0] + random.normal(size=250))) / 1024
    near, far = (
        svmqp.solve(svmqp.Problem(X, y + offset, kernel=kernel, model=model), method)
        for offset in (0, 2.0**40)
    )
    assert far.report.arithmetic == "float64"
    assert far.objective == pytest.approx(near.objective, rel=1e-12)
    assert far.b - 2.0**40 == pytest.approx(near.b, abs=2.0**-11)
    np.testing.assert_allclose(far.decision_function(X) - 2.0**40, near.report.decision_values, atol=2.0**-10)
    np.testing.assert_allclose(far.report.decision_values - 2.0**40, near.decision_function(X), atol=2.0**-10)


def test_a_point_that_overflows_the_kernel_gets_no_class():
    X = np.random.default_rng(0).normal(size=(40, 2))
    solution = svmqp.solve(svmqp.Problem(X, X[:, 0] > 0, kernel=svmqp.Polynomial(5)))
    with pytest.raises(svmqp.InputError, match="overflows"), np.errstate(invalid="ignore"):
        solution.predict([[1e70, 1e70]])


def test_threads_keep_their_own_precision():
    problems = [
        svmqp.Problem(np.arange(9.0)[:, None], np.arange(9) % 2, C, svmqp.RBF()) for C in range(1, 17)
    ]
    before, interval = flint.ctx.prec, sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            radii = [exact.radius for exact in pool.map(svmqp.solve_exact, problems)]
    finally:
        sys.setswitchinterval(interval)
    assert flint.ctx.prec == before and max(radii) < 1e-30

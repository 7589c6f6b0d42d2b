from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import pairwise

import svmqp
from svmqp.arithmetic import Extended, Floats, Rationals
from svmqp.kernels import loops
from svmqp.kernels.matrix import KernelMatrix
from svmqp.kernels.tiles import expansion, tiles_for

KERNELS = [
    (svmqp.Linear(), pairwise.linear_kernel, {}),
    (svmqp.Polynomial(3, 0.5, 2), pairwise.polynomial_kernel, {"degree": 3, "gamma": 0.5, "coef0": 2}),
    (svmqp.RBF(0.1), pairwise.rbf_kernel, {"gamma": 0.1}),
    (svmqp.RBF(90), pairwise.rbf_kernel, {"gamma": 90}),
    (svmqp.Laplacian(0.3), pairwise.laplacian_kernel, {"gamma": 0.3}),
    (svmqp.Sigmoid(0.2, -1), pairwise.sigmoid_kernel, {"gamma": 0.2, "coef0": -1}),
]


def mixed(rows, seed=0):
    """Three full columns and a hundred rare ones."""
    random = np.random.default_rng(seed)
    return random.normal(size=(rows, 103)) * (random.random((rows, 103)) < np.r_[1, 1, 1, np.full(100, 0.02)])


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, sparse.coo_array])
@pytest.mark.parametrize(("kernel", "theirs", "parameters"), KERNELS)
def test_kernels_mean_what_they_mean_in_scikit_learn(kernel, theirs, parameters, form):
    A, B = mixed(30), mixed(1100, 1)
    A[0] = B[0] + 0.01 * (B[0] != 0)
    np.testing.assert_allclose(kernel(form(A), form(B)), theirs(A, B, **parameters), rtol=1e-10, atol=1e-12)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_gamma_scale_and_auto(form):
    X, y = mixed(40), np.arange(40) % 2
    assert svmqp.Problem(form(X), y, kernel=svmqp.RBF()).kernel.gamma == pytest.approx(1 / (103 * X.var()))
    assert svmqp.Problem(form(X), y, kernel=svmqp.RBF("auto")).kernel.gamma == 1 / 103


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("second_cluster", [0, 1e8])
def test_rbf_loses_nothing_to_an_offset(form, second_cluster):
    times = np.array([[0.0], [1], [3], [second_cluster], [second_cluster + 2]])
    expected = np.exp(-0.25 * (times - times.T) ** 2)
    K = svmqp.RBF(0.25)(form(times + 1.7e9), form(times + 1.7e9))
    np.testing.assert_allclose(K, expected, rtol=1e-14, atol=1e-100)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_compiled_tiles_agree_with_the_plain_kernel(form):
    X = form(mixed(700) + np.r_[1e6, np.zeros(102)])
    tiles, plain = tiles_for(svmqp.RBF(0.7), X), KernelMatrix(svmqp.RBF(0.7), X, X)
    rows, columns = np.arange(700)[::-1].copy(), np.arange(0, 700, 3)
    np.testing.assert_allclose(tiles.square(rows), plain.block(rows, rows), rtol=1e-13)
    np.testing.assert_allclose(plain.square(rows), plain.block(rows, rows), rtol=1e-13)
    beta = np.cos(columns)
    np.testing.assert_allclose(tiles.times(rows, columns, beta), plain.times(rows, columns, beta), atol=1e-13)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, sparse.csr_matrix])
@pytest.mark.parametrize("outlier", [0, 1e9])
def test_many_new_points_at_once(form, outlier):
    X, columns = mixed(3000), np.arange(0, 3000, 4)
    new = X + np.cos(np.arange(3000))[:, None] * (X != 0)
    new[7, 0] += outlier
    expected = pairwise.rbf_kernel(new, X[columns], gamma=0.2) @ np.sin(columns)
    found = expansion(svmqp.RBF(0.2), form(new), form(X), columns, np.sin(columns))
    np.testing.assert_allclose(found, expected, atol=1e-12)


@pytest.mark.parametrize("n", [20, 400])
def test_the_compiled_matrix_operations(n):
    M, rows = mixed(n) @ mixed(n).T, np.arange(n)[::-2]
    A, theta = sparse.csr_array(mixed(n) * (np.arange(103) % 7) + (mixed(n) == 0) % 2), np.arange(n) + 1.0
    assert (loops.submatrix(M, rows, np.arange(n)) == M[rows]).all()
    np.testing.assert_allclose(loops.combine_rows(M, rows, theta[rows]), theta[rows] @ M[rows], atol=1e-8)
    expected = A.T @ (theta[:, None] * A.toarray())
    np.testing.assert_allclose(np.triu(loops.weighted_gram(A, theta)), np.triu(expected), atol=1e-7)
    expected = M + A.toarray() @ A.toarray().T
    loops.add_product(M, A, A.T.tocsr())
    np.testing.assert_allclose(M, expected, atol=1e-10)


@pytest.mark.parametrize("kernel", [kernel for kernel, *_ in KERNELS[1:]])
def test_error_estimates_cover_the_true_errors(kernel):
    random = np.random.default_rng(1)
    problem = svmqp.Problem(random.normal(size=(120, 3)), np.arange(120) % 2, kernel=kernel)
    beta = 1e6 * random.random(120) * problem.y * (np.arange(120) < 80)
    truth = Rationals().kernel_sum(problem, Rationals().number(beta))[0]
    for arithmetic in Floats(), Extended(np.arange(120)):
        values, errors = arithmetic.kernel_sum(problem, arithmetic.number(beta))
        actual = abs(Rationals().number(values) - truth).astype(float)
        assert (actual <= errors + 1e-140).all()
        assert errors.max() <= 1e3 * actual.max()


def test_a_mirrored_sum_equals_the_plain_one():
    X = mixed(1500)
    columns = np.flatnonzero(np.arange(1500) % 5)
    beta = np.c_[np.sin(columns), np.ones(len(columns))]
    values, _ = KernelMatrix(svmqp.RBF(0.2), X, X).times_with_error(columns, beta)
    np.testing.assert_allclose(values, pairwise.rbf_kernel(X, X[columns], gamma=0.2) @ beta, atol=1e-10)


def test_spectrum_kernel_learns_a_motif():
    random = np.random.default_rng(0)
    reads = ["".join(random.choice(list("ACGT"), 30)) for _ in range(80)]
    reads = [read[:10] + "GATTACA" + read[17:] if i % 2 else read for i, read in enumerate(reads)]
    labels = np.where(np.arange(80) % 2, "motif", "background")
    solution = svmqp.solve(svmqp.Problem(reads[:60], labels[:60], kernel=svmqp.Spectrum(k=4)))
    assert list(solution.predict(reads[60:])) == list(labels[60:])


def test_precomputed_and_function_kernels_solve_the_same_problem():
    X, new, y = mixed(50)[:, :3], mixed(5, 2)[:, :3], np.arange(50) % 2
    rbf = svmqp.RBF(0.5)
    expected = svmqp.solve(svmqp.Problem(X, y, kernel=rbf)).decision_function(new)
    table = svmqp.solve(svmqp.Problem(rbf(X, X), y, kernel=svmqp.Precomputed()))
    function = svmqp.solve(svmqp.Problem(X, y, kernel=lambda A, B: pairwise.rbf_kernel(A, B, gamma=0.5)))
    np.testing.assert_allclose(table.decision_function(rbf(new, X)), expected, atol=1e-12)
    np.testing.assert_allclose(function.decision_function(new), expected, atol=1e-12)


def test_an_indefinite_kernel_is_refused_or_gives_a_stationary_point():
    X = mixed(300)[:, :3]
    problem = svmqp.Problem(X, X[:, 0] * X[:, 1] > 0, C=10, kernel=svmqp.Sigmoid(1.0))
    with pytest.raises(svmqp.IndefiniteKernelError) as refusal:
        svmqp.solve(problem)
    v = refusal.value.witness
    assert abs(v.sum()) < 1e-12
    assert v @ np.tanh(X @ X.T) @ v < -0.1
    solution = svmqp.solve(problem, allow_indefinite=True)
    assert solution.status == "stationary"
    margins = problem.y * (np.tanh(X @ X.T) @ solution.beta + solution.b)
    assert margins[solution.alpha < 10].min() >= 1 - 1e-9
    assert margins[solution.alpha > 0].max() <= 1 + 1e-9


@pytest.mark.parametrize("n", [40, 300])
def test_a_kernel_need_be_positive_only_along_feasible_directions(n):
    X, y = mixed(n)[:, :3], np.arange(n) % 2
    distance = svmqp.Problem(X, y, kernel=lambda A, B: -pairwise.euclidean_distances(A, B, squared=True) / 2)
    assert svmqp.solve(distance).objective == pytest.approx(svmqp.solve(svmqp.Problem(X, y)).objective, 1e-10)
    with pytest.raises(svmqp.IndefiniteKernelError):
        svmqp.solve(distance.replace(intercept="absent"))


def test_an_asymmetric_matrix_is_refused_with_the_pair():
    with pytest.raises(svmqp.IndefiniteKernelError, match="not symmetric") as refusal:
        svmqp.solve(svmqp.Problem([[2, 0, 0], [0, 2, 1], [0, 0, 2]], [1, -1, 1], kernel=svmqp.Precomputed()))
    assert refusal.value.witness == (1, 2)


def test_a_rounded_singular_gram_matrix_solves_in_floats_but_has_no_exact_optimum():
    X, y = mixed(12)[:, :2], np.arange(12) % 2
    problem = svmqp.Problem(X @ X.T, y, kernel=svmqp.Precomputed())
    assert svmqp.solve(problem).objective == pytest.approx(svmqp.solve(svmqp.Problem(X, y)).objective, 1e-12)
    with pytest.raises(svmqp.IndefiniteKernelError) as refusal:
        svmqp.solve_exact(problem)
    v = refusal.value.witness
    assert sum(v) == 0
    assert v @ np.vectorize(Fraction)(problem.X) @ v < 0

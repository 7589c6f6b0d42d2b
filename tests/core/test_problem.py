import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

import svmqp

X, Y = [[0.0, 1.0], [1.0, 3.0], [4.0, 2.0], [5.0, 5.0]], [-1, -1, 1, 1]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"X": [[0, 1], [np.nan, 3], [4, 2], [5, 5]]}, r"X\[1, 0\] is NaN"),
        ({"X": [[0, 1], [1, 3], [4, -np.inf], [5, 5]]}, r"X\[2, 1\] is infinity"),
        ({"X": sparse.csr_array([[0, 1], [0, np.nan], [4, 2], [5, 5]])}, r"X\[1, 1\] is NaN"),
        ({"X": [[0, 1], [1, "tall"], [4, 2], [5, 5]]}, r"X\[1, 1\] is 'tall'"),
        ({"X": [[0, 1], [1], [4, 2], [5, 5]]}, "differ in length"),
        ({"X": [0, 1, 2, 3]}, "reshape"),
        ({"X": np.array(X) * 1j}, "real numbers"),
        ({"X": np.empty((0, 2)), "y": []}, "empty"),
        ({"y": [1, 1, 1, 1]}, "only one class"),
        ({"y": [1, 2, 3, 3]}, "3 classes"),
        ({"y": [1, np.nan, 1, np.nan]}, r"y\[1\] is NaN"),
        ({"y": ["a", None, "b", "a"]}, r"y\[1\] is None"),
        ({"y": [1, -1, 1]}, "X has 4 rows but y has 3"),
        ({"y": None}, "needs y"),
        ({"C": 0}, "C must be positive"),
        ({"C": -np.inf}, "C must be positive"),
        ({"C": np.nan}, "C must be positive"),
        ({"sample_weight": [1, -2, 1, 1]}, r"sample_weight\[1\] is negative"),
        ({"sample_weight": [1, 1, 0, 0]}, "class 1 has weight zero"),
        ({"kernel": "rbf"}, r"svmqp.RBF\(\)"),
        ({"kernel": svmqp.Precomputed()}, "square"),
        ({"kernel": svmqp.Spectrum()}, "one string a row"),
        ({"model": "nu_svc", "nu": 0.9, "y": [1, -1, -1, -1]}, r"infeasible.*0\.5"),
        ({"model": "one_class", "C": 2}, "has no C"),
        ({"model": "svr", "C": np.inf}, "hard margin"),
    ],
)
def test_bad_input_names_its_cause(changes, cause):
    with pytest.raises(svmqp.InputError, match=cause):
        svmqp.Problem(**{"X": X, "y": Y} | changes)


@pytest.mark.parametrize("options", [{"method": "newton"}, {"tol": 0}, {"start": [1, 2]}, {"cache_size": -1}])
def test_bad_options_are_named(options):
    with pytest.raises(svmqp.InputError, match=next(iter(options))):
        svmqp.solve(svmqp.Problem(X, Y), **options)


@pytest.mark.parametrize("labels", [("no", "yes"), (0, 1), (False, True), (2.0, 4.0), ("否", "是")])
def test_the_greater_label_is_positive(labels):
    y = [labels[1], labels[1], labels[0], labels[0]]
    solution = svmqp.solve(svmqp.Problem(X, y))
    assert solution.w[0] < 0
    assert list(solution.predict(X)) == y


def test_a_data_frame_keeps_its_columns_in_order():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(X, columns=["width", "height"])
    solution = svmqp.solve(svmqp.Problem(frame, pandas.Series(list("aabb"), dtype="category")))
    assert list(solution.predict(frame)) == list("aabb")
    with pytest.raises(svmqp.InputError, match="columns"):
        solution.predict(frame[["height", "width"]])


def test_a_problem_shares_nothing_with_the_arrays_it_was_given():
    data = np.array(X)
    problem = svmqp.Problem(data, Y)
    data[:] = 0
    assert problem.X.tolist() == X
    with pytest.raises(ValueError, match="read-only"):
        problem.X[0, 0] = 1


def test_solutions_and_witnesses_survive_pickling():
    solution = pickle.loads(pickle.dumps(svmqp.solve(svmqp.Problem(X, Y, kernel=svmqp.RBF()))))
    assert list(solution.predict(X)) == Y
    assert solution.alpha_unique
    assert pickle.loads(pickle.dumps(svmqp.NotSeparableError("no", [1, 1]))).witness == [1, 1]


def test_import_is_light_and_a_textbook_example_needs_no_compiler():
    program = """
import sys, svmqp
assert "numpy" not in sys.modules
svmqp.solve(svmqp.Problem([[3, 3], [4, 3], [1, 1]], [1, 1, -1], C=float("inf"), kernel=svmqp.RBF()))
assert not {"numba", "cvxpy", "sklearn"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda X: svmqp.Problem(X, ["a", float("nan"), "a"]), r"y\[1\] is NaN"),
        (lambda X: svmqp.Problem(X, [1, [1, 2], 0]), "some are lists"),
        (lambda X: svmqp.Problem(X, [1, 1, 0], C=10**400), "C must be within"),
        (lambda X: svmqp.solve_exact(X), "svmqp.Problem"),
        (lambda X: svmqp.certify(p := svmqp.Problem(X, [1, 1, 0]), svmqp.solve(p), b=1), "its own b"),
    ],
)
def test_slips_are_named(call, words):
    with pytest.raises(svmqp.InputError, match=words):
        call([[3, 3], [4, 3], [1, 1]])


def test_gamma_may_be_as_large_as_tiny_data_need():
    X = np.random.default_rng(0).normal(size=(40, 2))
    usual, tiny = (svmqp.solve(svmqp.Problem(X * s, X[:, 0] > 0, kernel=svmqp.RBF())) for s in (1, 1e-60))
    assert tiny.objective == pytest.approx(usual.objective, rel=1e-12)


@pytest.mark.filterwarnings("error")
def test_float32_parameters_raise_no_warning():
    assert svmqp.Problem([[0], [1]], [0, 1], np.float32(2), svmqp.RBF(np.float32(0.5))).C == 2

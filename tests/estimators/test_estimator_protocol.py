import inspect
import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris, load_wine
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.utils import estimator_checks

import svmqp

NAMES = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"]
WEIGHT_CHECKS = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]
X, y = load_wine(return_X_y=True)
X = scale(X)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", NAMES)
def test_check_estimator(name):
    """scikit-learn's own estimators are excused from these same checks."""
    expected = dict.fromkeys(WEIGHT_CHECKS, 'gamma="scale" ignores the weights')
    if name == "NuSVC":
        expected["check_class_weight_classifiers"] = "these weights make nu infeasible"
    estimator_checks.check_estimator(getattr(svmqp, name)(), expected_failed_checks=expected)


@pytest.mark.parametrize("check", WEIGHT_CHECKS)
@pytest.mark.parametrize("name", NAMES)
def test_weights_equal_repeated_rows_at_a_numeric_gamma(name, check):
    options = {"nu": 0.3} if name == "NuSVC" else {}
    getattr(estimator_checks, check)(name, getattr(svmqp, name)(gamma=0.2, **options))


@pytest.mark.parametrize("name", NAMES)
def test_the_parameters_are_scikit_learns(name):
    ours = {key: value.default for key, value in inspect.signature(getattr(svmqp, name)).parameters.items()}
    assert ours == getattr(svm, name)().get_params() | {
        "tol": 1e-9,
        "warm_start": False,
        "allow_indefinite": False,
    }


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"probability": True}, "CalibratedClassifierCV"),
        ({"kernel": "gauss"}, "kernel must be one of"),
        ({"allow_indefinite": "no"}, "True or False"),
        ({"C": -1}, "C must be"),
        ({"gamma": "big"}, "gamma must be"),
        ({"tol": 0}, "tol must be"),
        ({"max_iter": -2}, "max_iter must be"),
        ({"decision_function_shape": "all"}, "decision_function_shape"),
        ({"class_weight": {0: -1}}, "class_weight"),
        ({"class_weight": "even"}, "class_weight"),
        ({"kernel": "precomputed"}, "square"),
    ],
)
def test_a_refused_parameter_is_named_and_leaves_no_model(options, said):
    model = svmqp.SVC(**options)
    with pytest.raises(svmqp.InputError, match=said):
        model.fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_max_iter_is_neither_silent_nor_a_source_of_unfinished_models():
    with pytest.warns(UserWarning, match="max_iter"), pytest.raises(svmqp.ConvergenceError, match="max_iter"):
        svmqp.SVC(max_iter=0).fit(X, y)


def test_an_indefinite_kernel_needs_permission():
    with pytest.raises(svmqp.IndefiniteKernelError, match="classes 0 and 1"):
        svmqp.SVC(kernel="sigmoid").fit(X, y)
    assert svmqp.SVC(kernel="sigmoid", allow_indefinite=True).fit(X, y).solutions_[0].status == "stationary"


def test_the_hard_margin_ends():
    assert svmqp.SVC(kernel="linear", C=np.inf).fit(X, y).score(X, y) == 1
    with pytest.raises(svmqp.NotSeparableError, match="classes 1 and 2"):
        svmqp.SVC(kernel="linear", C=np.inf).fit(*load_iris(return_X_y=True))


def test_support_counts_rows_of_weight_zero_and_an_empty_class_is_absent():
    weights = (y > 0) * (np.arange(len(y)) % 3)
    model = svmqp.SVC().fit(X, y, weights)
    assert model.classes_.tolist() == [1, 2]
    assert weights[model.support_].all()
    assert np.array_equal(model.support_vectors_, X[model.support_])


def test_solutions_hold_each_pairs_problem():
    model = svmqp.SVC(decision_function_shape="ovo").fit(X, y)
    assert [s.problem.classes.tolist() for s in model.solutions_] == [[0, 1], [0, 2], [1, 2]]
    values = np.transpose([-s.decision_function(X) for s in model.solutions_])
    assert model.decision_function(X) == pytest.approx(values, abs=1e-12)
    assert model.gap_.max() <= 1e-9
    assert model.objective_ == pytest.approx([s.norm_w**2 / 2 + s.xi.sum() for s in model.solutions_])


def test_a_pickle_holds_the_support_vectors_and_no_other_rows():
    model = svmqp.SVC().fit(X, y)
    stored = pickle.dumps(model)
    copy = pickle.loads(stored)
    assert [row for row in range(len(X)) if X[row].tobytes() in stored] == sorted(model.support_)
    assert np.array_equal(copy.decision_function(X), model.decision_function(X))
    assert len(model.solutions_) == 3
    with pytest.raises(AttributeError, match="pickle"):
        _ = copy.solutions_


@pytest.mark.parametrize("name", ["SVC", "SVR", "NuSVR"])
def test_a_warm_start_is_used_and_changes_no_answer(name, monkeypatch):
    starts, data, labels = [], np.r_[X, X + 0.3], np.r_[y, y] == 1

    def solve(problem, **options):
        starts.append(options["start"])
        return svmqp.solve(problem, **options)

    monkeypatch.setattr("svmqp.estimators.training.solve", solve)
    warm = getattr(svmqp, name)(warm_start=True)
    for C, rows in [(0.5, 356), (2, 356), (1, 356), (1, 300)]:
        warm.set_params(C=C).fit(data[:rows], labels[:rows])
        cold = getattr(svmqp, name)(C=C).fit(data[:rows], labels[:rows])
        assert warm.solutions_[0].decision_function(X) == pytest.approx(
            cold.solutions_[0].decision_function(X), abs=1e-8
        )
    assert [start is not None for start in starts[::2]] == [False, True, True, False]


def test_meta_estimators():
    def search(library):
        grid = {"svc__C": [0.01, 1], "svc__kernel": ["linear", "rbf"]}
        return GridSearchCV(make_pipeline(StandardScaler(), library.SVC(tol=1e-8)), grid, cv=3).fit(X, y)

    assert search(svmqp).cv_results_["mean_test_score"] == pytest.approx(
        search(svm).cv_results_["mean_test_score"]
    )
    from_gram = cross_val_score(svmqp.SVC(kernel="precomputed"), X @ X.T, y)
    assert from_gram == pytest.approx(cross_val_score(svmqp.SVC(kernel="linear"), X, y))
    assert CalibratedClassifierCV(svmqp.SVC(), ensemble=False).fit(X, y).predict_proba(X).shape == (len(X), 3)


def test_kernels_on_text():
    texts, labels = ["ACAC", "ACGT", "TTGG", "GGTT", "CACA", "TGTG"], ["a", "a", "t", "g", "a", "t"]
    by_object = svmqp.SVC(kernel=svmqp.Spectrum(2)).fit(texts, labels)
    by_function = svmqp.SVC(kernel=lambda A, B: svmqp.Spectrum(2)(A, B)).fit(texts, labels)
    assert by_object.decision_function(["ACA"]) == pytest.approx(by_function.decision_function(["ACA"]))
    assert by_object.predict(["ACA"]).tolist() == ["a"]


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_model_with_no_support_vector(kernel, layout):
    model = svmqp.SVR(kernel=kernel, epsilon=5).fit(layout(X), y)
    assert model.dual_coef_.shape == (1, 0)
    assert model.predict(X[:2]) == pytest.approx([1, 1])


def test_points_on_the_boundary_are_not_outliers():
    model = svmqp.OneClassSVM(nu=0.1).fit(X)
    assert (model.predict(X) == -1).sum() <= 0.1 * len(X)
    assert (model.predict(X)[model.solutions_[0].free] == 1).all()

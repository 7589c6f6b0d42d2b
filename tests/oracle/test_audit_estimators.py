import json
from importlib.resources import files

import numpy as np
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import svmqp
from svmqp import InputError, audit

CASES = {c["name"]: c for c in json.loads((files("svmqp.testing") / "hard_cases.json").read_text())["cases"]}


def weights_with_zeros(n):
    return np.random.default_rng(0).integers(0, 4, n) * 0.7


@pytest.fixture(params=["sklearn.svm", "sklearnex.svm", "svmqp"])
def library(request):
    return pytest.importorskip(request.param)


@pytest.mark.parametrize("name", ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"])
@pytest.mark.parametrize(("kernel", "layout"), [("rbf", np.asarray), ("linear", sparse.csr_matrix)])
def test_right_models_pass_and_damaged_ones_fail(library, name, kernel, layout, wine, diabetes):
    X, y = wine if name.endswith("C") else diabetes
    X, weights = layout(X + (name == "OneClassSVM")), weights_with_zeros(len(y))
    model = getattr(library, name, getattr(svm, name))(kernel=kernel).fit(X, y, sample_weight=weights)
    assert audit(model, X, y, weights)
    assert audit(model, X, y, weights[::-1] + 1).verdict == "fail"
    model.intercept_[:] += 0.1
    assert audit(model, X, y, weights).diagnosis.code == "wrong_intercept"


@pytest.mark.parametrize("name", ["SVC", "NuSVC"])
@pytest.mark.parametrize("kernel", ["poly", "precomputed", lambda A, B: A @ B.T])
def test_class_weights_words_and_other_kernels(library, name, kernel, wine):
    X, y = wine[0] @ wine[0].T if kernel == "precomputed" else wine[0], np.array(["c", "a", "b"])[wine[1]]
    weights = weights_with_zeros(len(y))
    model = getattr(library, name)(kernel=kernel, class_weight="balanced").fit(X, y, sample_weight=weights)
    assert [part.verdict for part in audit(model, X, y, weights).parts] == ["pass"] * 3


def test_the_failing_pair_is_named_with_the_users_rows(wine):
    X, y = wine
    model = svm.SVC().fit(X, y)
    model.intercept_[2] *= -1
    record = audit(model, X, y).as_dict()
    assert (record["name"], record["diagnosis"]["code"]) == ("1 against 2", "intercept_sign")
    assert set(y[record["failing_rows"]]) == {1, 2}
    assert [part["verdict"] for part in record["parts"]] == ["pass", "pass", "fail"]


def test_pipelines_and_data_that_have_changed(cancer):
    X, y = cancer
    pipeline, order = make_pipeline(StandardScaler(), svm.SVC()).fit(X, y), np.arange(len(y))[::-1]
    assert audit(pipeline, X, y) and audit(pipeline, X[order], y[order])
    assert audit(pipeline[-1], X, y).diagnosis.code == "rescaled_features"
    assert audit(pipeline, X, 1 - y).diagnosis.code == "labels_swapped"


def test_a_model_is_held_to_its_own_tolerance(cancer):
    loose = svm.SVC(tol=0.1).fit(*cancer)
    assert audit(loose, *cancer) and not audit(loose, *cancer, tol=1e-3)
    assert audit(svm.SVC(kernel="linear", tol=1e-12).fit(*cancer), *cancer)
    assert not audit(svm.SVC(kernel="linear").fit(*cancer), *cancer, tol=1e-12)


@pytest.mark.parametrize("name", ["offset_1e4_float32", "timestamps_rbf", "rbf_flat", "low_rank_gram_40"])
def test_silent_wrong_answers_fail(name):
    case = CASES[name]
    model = svm.SVC(C=case["C"], kernel=case["kernel"]["name"], gamma=case["kernel"].get("gamma", 1.0))
    assert audit(model.fit(case["X"], case["y"]), case["X"], case["y"]).verdict == "fail"


def test_a_nu_that_leaves_no_margin_is_blamed(cancer):
    X, y = cancer[0][:, :1], cancer[1]
    finding = audit(svm.NuSVC(nu=0.05, kernel="linear").fit(X, y), X, y)
    assert not finding and "nu = 0.05 is so small" in finding.diagnosis.message


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"dual": True},
        {"loss": "hinge"},
        {"fit_intercept": False},
        {"class_weight": "balanced", "intercept_scaling": 3},
    ],
    ids=str,
)
def test_linear_svc(options, wine):
    weights = weights_with_zeros(len(wine[1]))
    model = svm.LinearSVC(max_iter=10**5, random_state=0, **options).fit(*wine, sample_weight=weights)
    assert audit(model, *wine, weights)
    assert audit(model, *wine, weights, C=0.1).diagnosis.code == "wrong_C"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda X, y: audit(svm.SVC(), X, y), "not been fitted"),
        (lambda X, y: audit(make_pipeline(StandardScaler(), svm.SVC()), X, y), "not fitted"),
        (lambda X, y: audit(svm.LinearSVR().fit(X, y), X, y), "not a LinearSVR"),
        (lambda X, y: audit(svm.LinearSVC(penalty="l1").fit(X, y), X, y), "l2"),
        (lambda X, y: audit(svm.SVC().fit(X, y), X[:50], y[:50]), "training data"),
        (lambda X, y: audit(svm.SVC().fit(X, y), X[:, :3], y), "10 features"),
        (lambda X, y: audit(svm.SVC().fit(X, y), X, y + 1), "classes are 0, 1"),
        (lambda X, y: audit(svm.SVC().fit(X, y), X), "needs the labels"),
    ],
)
def test_bad_input_is_named(cancer, call, words):
    with pytest.raises(InputError, match=words):
        call(*cancer)


@pytest.mark.parametrize(
    "name", ["heart_scale", "sonar_scale", "ionosphere", "a1a", "w1a", "colon-cancer.gz"]
)
def test_no_false_alarm_on_public_data(data_dir, name):
    X, y = svmqp.read_data(data_dir / name)
    for kernel in "linear", "rbf":
        assert audit(svm.SVC(kernel=kernel).fit(X.toarray(), y), X, y)


@pytest.mark.parametrize("name", ["housing_scale", "bodyfat_scale"])
def test_no_false_alarm_on_public_regression_data(data_dir, name):
    X, y = svmqp.read_data(data_dir / name)
    for model in svm.SVR(), svm.SVR(epsilon=0.001), svm.NuSVR(), svm.NuSVR(nu=1, kernel="linear"):
        assert audit(model.fit(X.toarray(), y), X, y)

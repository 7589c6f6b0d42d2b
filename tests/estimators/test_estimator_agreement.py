import shutil
import subprocess

import numpy as np
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.datasets import dump_svmlight_file, load_digits, load_wine
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.preprocessing import minmax_scale

import svmqp
from svmqp.kernels.rows import dense

NAMES = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"]
X, y = load_wine(return_X_y=True)
X = minmax_scale(X)
needs_libsvm = pytest.mark.skipif(not shutil.which("svm-predict"), reason="needs LIBSVM's svm-predict")


def both(name, X, y, weights=None, **options):
    if name.endswith("SVC"):
        options = {"decision_function_shape": "ovo"} | options
    theirs = getattr(svm, name)(tol=1e-8, **options).fit(X, y, weights)
    return getattr(svmqp, name)(**options).fit(X, y, weights), theirs


def values(model, X):
    return getattr(model, "decision_function", model.predict)(X)


def assert_close(ours, theirs, tolerance=1e-4):
    ours, theirs = dense(ours), dense(theirs)
    assert ours.shape == theirs.shape
    assert abs(ours - theirs).max() <= tolerance * max(1, abs(theirs).max())


@pytest.mark.parametrize(
    "form", ["dense", "sparse", "linear", "sparse linear", "poly", "precomputed", "function"]
)
@pytest.mark.parametrize(("name", "classes"), [(name, 3) for name in NAMES] + [("SVC", 2), ("NuSVC", 2)])
def test_attributes_have_scikit_learns_signs_and_layout(name, classes, form):
    data = laplacian_kernel(X) if form == "precomputed" else sparse.csr_matrix(X) if "sparse" in form else X
    kernel = {"dense": "rbf", "sparse": "rbf", "function": laplacian_kernel}.get(form, form.split()[-1])
    labels = np.array(["c", "a", "b"])[y % classes] if name.endswith("SVC") else y + np.sin(np.arange(len(y)))
    weights = 1 + np.cos(np.arange(len(y))) / 2
    ours, theirs = both(name, data, labels, weights, kernel=kernel)
    assert_close(values(ours, data), values(theirs, data))
    for attribute in [
        key for key in dir(theirs) if key.endswith("_") and key[0] != "_" and "prob" not in key
    ]:
        assert hasattr(ours, attribute) == hasattr(theirs, attribute), attribute
        mine, other = getattr(ours, attribute, None), getattr(theirs, attribute, None)
        assert (type(mine), np.shape(mine)) == (type(other), np.shape(other)), attribute
        if attribute in ("dual_coef_", "coef_", "intercept_", "offset_") and other is not None:
            assert_close(mine, other, 2e-3)
        elif attribute != "n_iter_":
            assert np.array_equal(dense(mine), dense(other)), attribute


@pytest.mark.parametrize(
    "options", [{}, {"break_ties": True}, {"class_weight": "balanced"}, {"class_weight": {3: 9}}]
)
def test_voting(options):
    images, digits = load_digits(return_X_y=True)
    ours, theirs = both("SVC", images[:150], digits[:150], decision_function_shape="ovr", **options)
    noise = np.random.default_rng(0).uniform(0, 16, (300, 64))
    votes = np.sort(theirs.decision_function(noise).round())
    assert (votes[:, -1] == votes[:, -2]).any()
    assert np.array_equal(ours.predict(noise), theirs.predict(noise))
    assert_close(ours.decision_function(noise), theirs.decision_function(noise))


def test_prediction_makes_each_kernel_value_once(monkeypatch):
    model, made, block = svmqp.SVC().fit(X, y), [], svmqp.RBF.block
    monkeypatch.setattr(
        svmqp.RBF, "block", lambda self, A, B: made.append(len(A) * len(B)) or block(self, A, B)
    )
    model.predict(X)
    assert sum(made) == len(X) * len(model.support_)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(
    ("name", "file"),
    [
        (name, file)
        for name in ("SVC", "NuSVC", "OneClassSVM")
        for file in ("heart_scale", "dna.scale.gz", "satimage.scale.gz")
    ]
    + [(name, file) for name in ("SVR", "NuSVR") for file in ("housing_scale", "bodyfat_scale")],
)
def test_real_data(data_dir, name, file, kernel):
    data, labels = svmqp.read_data(data_dir / file)
    rows = np.sort(np.random.default_rng(0).permutation(len(labels))[:900])
    data, labels = data[rows].toarray(), labels[rows]
    options = {"epsilon": 0.001} if (name, file) == ("SVR", "bodyfat_scale") else {}
    ours, theirs = both(name, data, labels, kernel=kernel, **options)
    f, other = (values(model, data).reshape(len(data), -1) for model in (ours, theirs))
    for solution, apart in zip(ours.solutions_, (f - other).T, strict=True):
        low, high = solution.b_interval
        assert abs(apart).max() <= 1e-4 * max(1, abs(other).max()) + (high - low) / 2 / (solution.rho or 1)
    assert svmqp.audit(ours, data, labels).verdict == "pass"
    assert svmqp.audit(getattr(svm, name)(kernel=kernel, **options).fit(data, labels), data, labels)


def svm_predict(model, data, folder):
    model.save_libsvm(folder / "model")
    if model.kernel == "precomputed":
        data = np.c_[np.arange(len(data)) + 1, data]
    dump_svmlight_file(
        data, np.zeros(data.shape[0]), str(folder / "data"), zero_based=model.kernel == "precomputed"
    )
    subprocess.run(["svm-predict", "-q", "data", "model", "out"], cwd=folder, check=True)
    return np.loadtxt(folder / "out")


@needs_libsvm
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid", "precomputed"])
@pytest.mark.parametrize(("name", "classes"), [(name, 3) for name in NAMES] + [("SVC", 2), ("NuSVC", 2)])
def test_svm_predict_agrees(name, classes, kernel, tmp_path):
    data = laplacian_kernel(X) if kernel == "precomputed" else X
    model = getattr(svmqp, name)(kernel=kernel, gamma=0.1, coef0=0.25, allow_indefinite=True)
    model.fit(data, np.array([7, -2, 4])[y % classes])
    assert svm_predict(model, data, tmp_path) == pytest.approx(model.predict(data), abs=1e-9)


@needs_libsvm
@pytest.mark.parametrize("name", ["SVC", "SVR"])
def test_a_saved_linear_model_survives_timestamps(name, tmp_path):
    data = np.c_[1.7e9 + 60 * np.arange(len(y)), X[:, :3]]
    model = getattr(svmqp, name)(kernel="linear").fit(data, (y + (np.arange(len(y)) % 9 == 0)) % 3)
    assert svm_predict(model, data, tmp_path) == pytest.approx(model.predict(data), abs=1e-6)


@pytest.mark.parametrize(
    ("kernel", "labels"), [("rbf", y.astype(str)), (svmqp.Laplacian(), y), (laplacian_kernel, y)]
)
def test_what_libsvm_cannot_hold_is_refused(kernel, labels, tmp_path):
    with pytest.raises(svmqp.InputError, match="LIBSVM"):
        svmqp.SVC(kernel=kernel).fit(X, labels).save_libsvm(tmp_path / "model")
    assert not list(tmp_path.iterdir())

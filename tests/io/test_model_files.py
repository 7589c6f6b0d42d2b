import shutil
import subprocess
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file, load_iris
from sklearn.metrics import pairwise_kernels

from svmqp import InputError
from svmqp.io.libsvm_model import parse_model, read_model, write_model

MODEL = """svm_type c_svc
kernel_type rbf
gamma 0.5
nr_class 3
total_sv 4
rho 0.1 0.2 0.3
label 7 5 6
probA 1 2 3
nr_sv 1 2 1
SV
1 2 1:1 2:0.5
-0.25 3 2:2
-0.75 4
-2 -7 1:4
"""


def test_pairs_are_unpacked():
    model = parse_model(MODEL, n_features=3)
    assert model.support_vectors.toarray().tolist() == [[1, 0.5, 0], [0, 2, 0], [0, 0, 0], [4, 0, 0]]
    rows, coefficients, rho = model.pair(1, 2)
    assert (rows.tolist(), coefficients.tolist(), rho) == ([1, 2, 3], [3, 4, -7], 0.3)


def test_every_digit_survives_a_round_trip(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(4, 2))
    write_model(tmp_path / "model", replace(parse_model(MODEL), support_vectors=vectors, first_index=0))
    model = read_model(tmp_path / "model")
    assert np.array_equal(model.support_vectors.toarray(), vectors)
    assert (model.first_index, model.labels, model.gamma) == (0, (7, 5, 6), 0.5)


def test_a_model_with_no_support_vector():
    model = parse_model("svm_type epsilon_svr\nkernel_type linear\nnr_class 2\ntotal_sv 0\nrho -2\nSV\n")
    assert (len(model.pair()[0]), model.pair()[2]) == (0, -2)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("-2 -7 1:4\n", "", "promises 4 support vectors but holds 3"),
        ("gamma 0.5\n", "", "'gamma'"),
        ("0.2 0.3", "0.2", "'rho' with 3"),
        ("nr_sv 1 2 1", "nr_sv 1 1 1", "counts"),
        ("-0.25 3", "-0.25", "line 12 must start with 2"),
        ("2:2", "2:x", "line 12"),
        ("rbf", "laplacian", "no model"),
        ("SV", "w", "not a LIBSVM model"),
    ],
)
def test_a_damaged_model_is_refused(old, new, cause):
    with pytest.raises(InputError, match=cause):
        parse_model(MODEL.replace(old, new))


def predictions(model, X):
    if model.kernel_type == "precomputed":
        K = X[:, model.support_vectors.toarray().ravel().astype(int)]
    else:
        parameters = {name: getattr(model, name) for name in ("gamma", "degree", "coef0")}
        K = pairwise_kernels(X, model.support_vectors, model.kernel_type, filter_params=True, **parameters)
    votes = np.zeros((len(X), model.n_classes))
    for i, j in combinations(range(model.n_classes), 2):
        rows, coefficients, rho = model.pair(i, j)
        f = K[:, rows] @ coefficients - rho
        votes[np.arange(len(X)), np.where(f > 0, i, j)] += 1
    if model.svm_type.endswith("svr"):
        return f
    return np.array(model.labels or (1, -1))[votes.argmax(axis=1)]


@pytest.mark.skipif(not shutil.which("svm-train"), reason="LIBSVM's tools are not installed")
@pytest.mark.parametrize(
    ("svm_type", "kernel_type"), [(0, 0), (0, 1), (0, 4), (1, 2), (2, 2), (3, 3), (4, 2)]
)
def test_against_libsvm(tmp_path, svm_type, kernel_type):
    X, y = load_iris(return_X_y=True)
    X, y = (X[::-1] - X.mean(axis=0)).round(2), y[::-1]
    if kernel_type == 4:
        X = np.c_[np.arange(1, 151), X @ X.T + 100].round(4)
    dump_svmlight_file(X, y, str(tmp_path / "data"), zero_based=kernel_type == 4)

    def run(command):
        subprocess.run(command.split(), cwd=tmp_path, check=True)

    run(f"svm-train -q -s {svm_type} -t {kernel_type} -r 0.5 data theirs")
    model = read_model(tmp_path / "theirs", n_features=4)
    write_model(tmp_path / "ours", model)
    for name in ("theirs", "ours"):
        run(f"svm-predict -q data {name} predicted")
        assert np.loadtxt(tmp_path / "predicted") == pytest.approx(predictions(model, X), abs=1e-9)

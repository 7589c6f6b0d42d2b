import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file
from typer.testing import CliRunner

import svmqp
from svmqp.cli import app


@pytest.fixture
def train(tmp_path):
    """Runs svm-train, and gives the paths of the model and the data."""
    if not shutil.which("svm-train"):
        pytest.skip("svm-train is not installed")

    def run(X, y, options=""):
        model, data = str(tmp_path / "model"), str(tmp_path / "data")
        dump_svmlight_file(X, y, data, zero_based=False)
        subprocess.run(["svm-train", "-q", *options.split(), data, model], check=True)
        return model, data

    return run


def command(*words):
    result = CliRunner().invoke(app, ["audit", *map(str, words)])
    assert isinstance(result.exception, SystemExit | None)
    return result.exit_code, result.output


@pytest.mark.parametrize("kernel", range(4))
@pytest.mark.parametrize("kind", range(5))
def test_each_kind_passes(train, wine, diabetes, kind, kernel):
    X, y = wine if kind < 3 else diabetes
    assert command(*train(X, y, f"-s {kind} -t {kernel} -g 0.3"))[0] == 0


@pytest.mark.parametrize(
    ("trained", "stated", "code"),
    [
        ("-c 10", "-C 10", "wrong_C"),
        ("-w1 3", "--weight 1=3", "wrong_C"),
        ("-s 1 -n 0.3", "--nu 0.3", "wrong_C"),
        ("-s 3 -p 0.3", "--epsilon 0.3", "unexplained"),
        ("-e 0.5", "--tol 0.5", "stopped_early"),
    ],
)
def test_what_a_file_leaves_out_is_stated_or_found(train, cancer, trained, stated, code):
    paths = train(*cancer, trained)
    status, output = command(*paths, "--json")
    assert (status, json.loads(output)["diagnosis"]["code"]) == (1, code)
    assert command(*paths, *stated.split())[0] == 0


def test_a_typed_gamma_overrides_the_files(train, cancer):
    status, output = command(*train(*cancer, "-g 0.25"), "--gamma", "0.5")
    assert status == 1 and "half your gamma" in output


@pytest.mark.parametrize("kind", [0, 2, 3, 4])
def test_equal_rows_with_different_labels(train, diabetes, kind):
    X, y = diabetes[0][:, :2].round(), diabetes[1] if kind else (diabetes[1] > 1.3) * 1
    assert svmqp.audit(train(X, y, f"-s {kind}")[0], X, y)


def test_lost_digits_fail_only_where_they_change_the_model(train, cancer, tmp_path):
    X, y = cancer
    train(X, y)
    model = tmp_path / "model"
    model.write_text(re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.5g}", model.read_text()))
    assert svmqp.audit(model, X, y)
    offset = X + 1e7 * np.eye(X.shape[1])[0]
    assert "lost digits" in svmqp.audit(train(offset, y)[0], offset, y).diagnosis.message


def test_data_that_are_not_the_models(train, cancer):
    X, y = cancer
    model, _ = train(X, y)
    assert (
        "svm-scale"
        in svmqp.audit(
            train(2 * (X - X.min(0)) / np.ptp(X, axis=0) - 1, y)[0], 5 * X + 3, y
        ).diagnosis.message
    )
    with pytest.raises(svmqp.InputError, match="not rows of these data"):
        svmqp.audit(model, X[:, ::-1], y)


def test_a_precomputed_kernel(train, cancer, tmp_path):
    K, y = cancer[0] @ cancer[0].T, cancer[1]
    model, data = tmp_path / "model", tmp_path / "data"
    dump_svmlight_file(np.c_[1 + np.arange(len(y)), K], y, str(data))
    subprocess.run(["svm-train", "-q", "-t", "4", data, model], check=True)
    assert [command(model, data, "-C", C)[0] for C in (1, 2)] == [0, 1]


def test_the_python_packages_models(cancer):
    libsvm = pytest.importorskip("libsvm.svmutil")
    X, y = [dict(enumerate(row, 1)) for row in cancer[0].tolist()], cancer[1].tolist()
    model = libsvm.svm_train(y, X, "-q -c 3")
    assert svmqp.audit(model, X, y) and not svmqp.audit(model, X, y, C=1)


@pytest.mark.parametrize(
    ("text", "options", "status", "words"),
    [
        ('{"b": -2, "alpha": [0.25, 0, 0.25]}', "", 0, "pass"),
        ('{"b": -2, "w": [0.5, 0.5]}', "-C 1", 0, "pass"),
        ('{"b": -2.05, "w": [0.5, 0.5], "tol": 0.1}', "-C 1", 0, "pass"),
        ('{"b": 2, "w": [0.5, 0.5]}', "", 1, "intercept_sign"),
        ('{"b": NaN, "w": [0.5, 0.5]}', "--json", 1, '"verdict": "fail"'),
        ('{"b": 1, "alpha": [0, 1e-6, 1e-6]}', "-C 1e-6", 3, "too loose"),
        ('{"b": 1, "alpha": [1, 1]}', "", 2, "3 entries"),
        ('{"b": 1, "w": [1, 1]}', "--kernel rbf", 2, "linear kernel only"),
        ('{"b": 1, "w": [1, 1]}', "--weight 7=2", 2, "CLASS=FACTOR"),
        ("1 1:3", "", 2, "not a LIBSVM model"),
    ],
)
def test_json_answers_and_exit_statuses(tmp_path, text, options, status, words):
    (tmp_path / "answer").write_text(text)
    found, output = command(tmp_path / "answer", "li_hang", *options.split())
    assert found == status and words in output

import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

from svmqp import InputError, read_data
from svmqp.io.examples import EXAMPLES


@pytest.mark.parametrize("name", EXAMPLES)
def test_no_row_or_column_is_lost(name):
    header, *rows = EXAMPLES[name].rows()
    assert read_data(name)[0].shape == (len(rows), len(header) - 1)


def test_real_data_match_scikit_learn():
    X, y = read_data("breast_cancer")
    expected, benign = load_breast_cancer(return_X_y=True)
    assert np.array_equal(X, expected) and np.array_equal(y == "benign", benign)


def test_a_textbook_example_needs_no_scikit_learn():
    script = "import svmqp, sys; svmqp.read_data('xor'); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_file_comes_before_an_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "xor").write_text("5,1\n")
    assert read_data("xor")[0].tolist() == [[5]]
    with pytest.raises(InputError, match=r"no file xro\. .*xor"):
        read_data("xro")

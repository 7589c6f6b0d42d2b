from fractions import Fraction

import pytest

from svmqp import InputError, read_data


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "data").write_bytes(text.encode(encoding))
        X, y = read_data(tmp_path / "data", **options)
        return (X.toarray() if hasattr(X, "toarray") else X).tolist(), y.tolist()

    return read


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_comments_queries_and_label_only_rows(read, encoding):
    text = "# 1:2\r\n+1\r\n\r\n-1 qid:3 1:0.5\t3:−2 # note\r\n1 2:1e2"
    assert read(text, encoding) == ([[0, 0, 0], [0.5, 0, -2], [0, 100, 0]], [1, -1, 1])


def test_index_zero_and_a_narrow_test_file(read):
    assert read("1 0:5 1:6\n0 1:7")[0] == [[5, 6], [0, 7]]
    assert read("1 1:7", n_features=3)[0] == [[7, 0, 0]]
    assert read("1 1:7", n_features=3, first_index=0)[0] == [[0, 7, 0]]
    with pytest.raises(InputError, match="index 4, which is beyond 3"):
        read("1 4:7", n_features=3)


def test_exact_values_of_chosen_features(read):
    X, y = read("2 1:9 2:0.1\n4 3:1.250", exact=True, features="2-3", positive=2)
    assert (X, y) == ([[Fraction(1, 10), 0], [0, Fraction(5, 4)]], [1, -1])


def test_a_gram_matrix_follows_its_serial_numbers(read):
    text = "1 0:2 1:1 2:3\n-1 0:1 1:4 2:1"
    assert read(text, kernel="precomputed")[0] == [[3, 1], [1, 4]]
    with pytest.raises(InputError, match="--kernel precomputed"):
        read(text)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 1:nan", "'1:nan' is not index:value"),
        ("1 1:0,5", "'1:0,5' is not index:value"),
        ("1 2", "'2' is not index:value"),
        ("yes 1:1", "must start with a number"),
        ("1 2:1 2:1", "indices must rise"),
        ("1 2000000000:1", "past the limit"),
        ("1 99999999999999999999:1", "past the limit"),
    ],
)
def test_a_fault_is_named_with_its_line(read, line, cause):
    with pytest.raises(InputError, match=f"line 3.*{cause}"):
        read(f"1 1:1\n\n{line}\n")


def test_a_wide_file_is_not_made_dense(read):
    with pytest.raises(InputError, match="exact numbers"):
        read("1 9000000:1\n-1 1:1", exact=True)


@pytest.mark.parametrize(
    ("name", "shape"), [("heart_scale", (270, 13)), ("w1a", (2477, 300)), ("svmguide3.gz", (1243, 22))]
)
def test_public_files(data_dir, name, shape):
    assert read_data(data_dir / name)[0].shape == shape

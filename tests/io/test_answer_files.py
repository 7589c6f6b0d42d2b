import numpy as np
import pytest

from svmqp import InputError
from svmqp.io.answer import AnswerFile, parse_answer, read_answer, write_answer


def test_round_trip(tmp_path):
    alpha = np.random.default_rng(0).random(5)
    write_answer(tmp_path / "answer.json", AnswerFile(b=1 / 3, alpha=alpha, tol=1e-4))
    answer = read_answer(tmp_path / "answer.json")
    assert (answer.b, answer.alpha.tolist(), answer.w, answer.tol) == (1 / 3, alpha.tolist(), None, 1e-4)


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff{"b": -2, "w": [0.5, 1]}',
        '{"version": "1", "B": [-2], "W": [[0.5, 1]], "alpha": null, "solver": "mine"}',
        '{"b": "-2", "w": [[0.5], [1]]}',
    ],
)
def test_as_other_languages_write_it(tmp_path, text):
    (tmp_path / "answer").write_bytes(text.encode())
    answer = read_answer(tmp_path / "answer")
    assert (answer.b, answer.w.tolist(), answer.alpha) == (-2, [0.5, 1], None)


def test_nan_is_left_to_the_judge():
    assert np.isnan(parse_answer('{"b": NaN, "w": 1}').b)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"b": 1}', '"alpha" or "w"'),
        ('{"version": 2, "b": 1, "w": [1]}', "version 2"),
        ('{"b": 1, "b": 2, "w": [1]}', "twice"),
        ('{"b": 1, "w": [1, true]}', r"w\[1\] must be a number"),
        ('{"b": 1, "w": [[1, 2], [3, 4]]}', r"w\[0\] must be a number"),
        ('{"b": 1, "w": [1], "tol": 0}', "positive"),
        ('{"b": 1,\n"w": [1}', "line 2"),
        pytest.param("[" * 100_000, "nested", id="deep"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_answer(text)

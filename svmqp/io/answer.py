"""A solver's answer, as JSON that any language can write: {"version": 1, "b": -2, "w": [0.5, 0.5]}."""

import json
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from .files import StrPath, naming, read_text, write_whole

VERSION = 1
KEYS = ("version", "b", "alpha", "w", "tol")


@dataclass(frozen=True, kw_only=True, eq=False)
class AnswerFile:
    """f(x) = <w, x> + b, or sum_i alpha_i y_i k(x_i, x) + b. `tol` is the solver's stopping tolerance.

    NaN and infinity are kept: they make a wrong answer, which is for the judge to fail, not a bad file.
    """

    b: float
    alpha: np.ndarray | None = None
    w: np.ndarray | None = None
    tol: float | None = None


def read_answer(path: StrPath) -> AnswerFile:
    """Read an answer file. The version may be left out, and keys that are not known are ignored."""
    text = read_text(path)
    with naming(path):
        return parse_answer(text)


def parse_answer(text: str) -> AnswerFile:
    """The answer in an answer file's text; see `read_answer`."""
    try:
        fields = json.loads(text, object_pairs_hook=_known_fields, parse_int=float)
    except json.JSONDecodeError as error:
        raise InputError(f"it is not JSON: {error}.") from None
    except RecursionError:
        raise InputError("its brackets are nested too deeply.") from None
    if not isinstance(fields, dict) or "b" not in fields or not fields.keys() & {"alpha", "w"}:
        raise InputError(
            'an answer is a JSON object with "b", and with "alpha" or "w".'
            " A null, which is how some languages write NaN, counts as absent."
        )
    if "version" in fields and (version := _number("version", fields["version"])) != VERSION:
        raise InputError(f"it is an answer of version {version:g}, and this svmqp reads version {VERSION}.")
    tol = _number("tol", fields["tol"]) if "tol" in fields else None
    if tol is not None and not 0 < tol < math.inf:
        raise InputError(f'"tol" must be positive and finite, not {tol}.')
    vectors = {key: _vector(key, fields[key]) for key in ("alpha", "w") if key in fields}
    return AnswerFile(b=_number("b", fields["b"]), tol=tol, **vectors)


def write_answer(path: StrPath, answer: AnswerFile) -> None:
    """Write an answer file, with every digit."""
    given = {key: getattr(answer, key) for key in KEYS[1:] if getattr(answer, key) is not None}
    fields = {key: np.asarray(value, dtype=float).tolist() for key, value in given.items()}
    write_whole(path, json.dumps({"version": VERSION, **fields}) + "\n")


def _known_fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = {}
    for key, value in ((key.strip().lower(), value) for key, value in pairs):
        if key in fields:
            raise InputError(f'it gives "{key}" twice.')
        if key in KEYS and value is not None:
            fields[key] = value
    return fields


def _number(name: str, value: Any) -> float:
    if isinstance(value, list) and len(value) == 1:  # R and NumPy write a scalar so.
        value = value[0]
    try:
        if isinstance(value, float | str):
            return float(value)
    except ValueError:
        pass
    raise InputError(f"{name} must be a number, not {json.dumps(value)[:40]}.")


def _vector(name: str, values: Any) -> np.ndarray:
    if isinstance(values, list) and len(values) == 1:  # A matrix of one row, as scikit-learn's coef_ is.
        values = values[0]
    entries = values if isinstance(values, list) else [values]  # MATLAB writes a vector of one as a scalar.
    vector = np.array([_number(f"{name}[{index}]", value) for index, value in enumerate(entries)])
    vector.flags.writeable = False
    return vector

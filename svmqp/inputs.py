"""Checks on what users pass in. Each returns a clean value or raises an InputError that names the cause."""

import sys
from collections.abc import Callable
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .errors import InputError

LARGEST = 1e100  # squares of data, and their sums times C, must still fit in float64
MOST_SPARSE_COLUMNS = 2**24  # w is a dense vector of this length


def check_number(
    name: str, value: Any, wanted: str, accept: Callable[[float], Any], most: float = sys.float_info.max
) -> float:
    """`value` as a float, if it is a number that `accept` takes and is infinite or within ±`most`."""
    if not isinstance(value, Real | Decimal):
        raise InputError(f"{name} must be {wanted}, not {value!r}")
    try:
        number = float(value)
        if most < abs(number) < np.inf:
            raise OverflowError
    except OverflowError:
        raise InputError(f"{name} must be within ±{most:g}") from None
    if not accept(number):
        raise InputError(f"{name} must be {wanted}, not {value}")
    return number


def check_whole(name: str, value: Any, *, least: int) -> int:
    """`value` as an int from `least` to 100."""
    wanted = f"a whole number from {least} to 100"
    return int(check_number(name, value, wanted, lambda v: least <= v <= 100 and v == int(v)))


def check_choice(name: str, value: Any, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return str(value)


def floats(name: str, values: Any) -> NDArray[np.float64]:
    """A read-only float64 copy of `values`, all finite."""
    try:
        given = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length") from None
    if given.dtype.kind in "cmM":
        raise InputError(f"{name} must hold real numbers, not {given.dtype}")
    try:
        array = given.astype(float, order="C")
    except (TypeError, ValueError, OverflowError):
        index = next(i for i in np.ndindex(given.shape) if not is_number(given[i]))
        raise InputError(f"{name}{list(index)} is {str(given[index])!r}, which is not a number") from None
    check_finite(name, array, lambda flat: np.unravel_index(flat, array.shape))
    array.flags.writeable = False
    return array


def is_number(value: Any) -> bool:
    try:
        float(value)
    except (TypeError, ValueError, OverflowError):
        return False
    return True


def check_finite(name: str, values: NDArray[np.float64], place: Callable[[Any], Any]) -> None:
    if values.size and not -LARGEST <= values.min() <= values.max() <= LARGEST:
        flat = np.argmin(np.abs(values) <= LARGEST)
        value = values.flat[flat]
        what = "NaN" if np.isnan(value) else "infinity" if np.isinf(value) else f"{value:g}"
        index = [int(i) for i in place(flat)]
        raise InputError(f"{name}{index} is {what}; every value must be finite and within ±{LARGEST:g}")


def numbers(X: Any) -> Any:
    """A table of numbers, as a float64 array or a CSR array that shares nothing with the user's."""
    table = X if sparse.issparse(X) else floats("X", X)
    if 0 in table.shape:
        raise InputError(f"X is empty: its shape is {table.shape}")
    if table.ndim != 2:
        raise InputError(
            f"X must have a row for each point and a column for each feature, but its shape is {table.shape};"
            " for a single feature use X.reshape(-1, 1)"
        )
    if not sparse.issparse(table):
        return table
    if table.dtype.kind == "c":
        raise InputError(f"X must hold real numbers, not {table.dtype}")
    if table.shape[1] > MOST_SPARSE_COLUMNS:
        raise InputError(f"X has {table.shape[1]:,} columns; the limit is {MOST_SPARSE_COLUMNS:,}")
    table = sparse.csr_array(table, dtype=float, copy=True)
    table.sum_duplicates()
    check_finite("X", table.data, lambda flat: (axis[flat] for axis in table.tocoo().coords))
    table.eliminate_zeros()
    return table


def objects(X: Any) -> NDArray[np.object_]:
    """Rows that are not numbers, such as strings, as a one-dimensional array."""
    if isinstance(X, str) or not hasattr(X, "__len__") or sparse.issparse(X):
        raise InputError(f"X must be a sequence with one item for each point, not a {type(X).__name__}")
    if getattr(X, "ndim", 1) == 2 and X.shape[1] == 1:
        X = np.asarray(X, object)[:, 0]
    items = np.fromiter(np.asarray(X) if hasattr(X, "columns") else X, object)
    if not len(items):
        raise InputError("X is empty")
    items.flags.writeable = False
    return items


def count_rows(X: Any) -> int:
    """The length of an array, a sparse matrix or any collection; 0 for what has none."""
    if getattr(X, "shape", ()):
        return X.shape[0]
    return len(X) if hasattr(X, "__len__") else 0


def column(name: str, values: Any, n: int) -> NDArray[Any]:
    """One value for each of n rows."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must have one value for each row of X, but some are lists") from None
    if array.dtype.kind == "U" and isinstance(values, list | tuple):
        items = np.asarray(values, object)  # NumPy has turned any number or NaN among them into text
        array = array if all(isinstance(item, str) for item in items.flat) else items
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(f"{name} must have one value for each row of X, but its shape is {array.shape}")
    if len(array) != n:
        raise InputError(f"the lengths differ: X has {n} rows but {name} has {len(array)}")
    return array


def two_classes(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.float64]]:
    """The two labels in order, and y as -1 for the lesser and +1 for the greater."""
    if y.dtype.kind in "fc":
        floats("y", y)
    elif y.dtype.kind == "O":
        for row, label in enumerate(y):
            if not isinstance(label, str | Real | Decimal | np.bool_) or label != label:
                raise InputError(f"y[{row}] is {'NaN' if isinstance(label, Real) else label}, not a label")
    try:
        classes = np.unique(y)
    except TypeError:
        raise InputError("y mixes numbers and text; use labels of one kind") from None
    shown = ", ".join(map(str, classes[:5])) + (", ..." if len(classes) > 5 else "")
    if len(classes) == 1:
        raise InputError(f"y has only one class ({shown}); an SVM needs two")
    if len(classes) > 2:
        raise InputError(
            f"y has {len(classes)} classes ({shown}) but a Problem has two;"
            ' use svmqp.SVC for more classes, or model="svr" for regression'
        )
    return classes, np.where(y == classes[1], 1.0, -1.0)


def as_written(values: Any) -> Any:
    """A copy of `values` if float64 may not hold them (Fractions, Decimals, long integers), else None."""
    if values is None or sparse.issparse(values):
        return None
    array = np.asarray(values)
    if array.dtype.kind in "iu":
        long = array.size and max(-int(array.min()), array.max()) > 2**53
        return array.astype(object)[()] if long else None
    if array.dtype.kind == "O" and all(isinstance(v, Real | Decimal) for v in array.flat):
        return array.copy()[()]
    return None

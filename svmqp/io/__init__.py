"""Files: data sets, LIBSVM models and JSON answers."""

from typing import Any

from .files import StrPath


def read_data(source: StrPath, **options: Any) -> tuple[Any, Any]:
    """Read `X, y` from a LIBSVM file, a table (text or .xlsx) or the built-in example of that name.

    X is a CSR array for a LIBSVM file and a dense one otherwise. y holds the labels or targets as
    numbers or as words. The commonest options follow; `svmqp.io.dataset.Reading` has them all.

    label: the label's column, by name or by number from 1. Default: the last. False: there is none.
    features: the columns of X, as a list or as text such as "density,3-5". Default: all the others.
    positive: the class that becomes +1, while all others become -1.
    exact: give X as Fractions, each at its written value, so that 0.1 is 1/10.

    >>> X, y = read_data("li_hang")
    >>> X.tolist(), y.tolist()
    ([[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]], [1.0, 1.0, -1.0])
    """
    from .dataset import Reading
    from .sources import read_dataset

    dataset = read_dataset(source, Reading(**options))
    return dataset.X, dataset.y

"""The one-class SVM."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import OutlierMixin

from ..kernels.matrix import KernelMatrix
from ..kernels.rows import Array
from .base import KernelMachine

# Free support vectors have f(x) = 0, so rounding alone would decide whether they are outliers. The intercept
# is raised by this share of the largest possible kernel sum, which puts them inside in LIBSVM too.
LIFT = 1e-13


@dataclass(kw_only=True, repr=False, eq=False)
class OneClassSVM(OutlierMixin, KernelMachine):
    """Minimise |w|^2/2 + sum xi_i + nu n b subject to f(x_i) >= -xi_i. At most nu n rows are outliers."""

    nu: float = 0.5

    _model, _impl = "one_class", "one_class"

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Solve to a relative duality gap of `tol`. Row i counts `sample_weight[i]` times; y is not used."""
        super().fit(X, None, sample_weight)
        data = self._training.X
        largest = abs(KernelMatrix(self._kernel, data, data).diagonal(self.support_)).max()
        self.intercept_ += LIFT * largest * self.dual_coef_.sum()
        self.offset_ = -self.intercept_
        return self

    def decision_function(self, X: Any) -> Array:
        """f(x), which is negative for an outlier."""
        return self._values(X)[:, 0]

    def score_samples(self, X: Any) -> Array:
        """f(x) without its intercept."""
        return self.decision_function(X) + self.offset_

    def predict(self, X: Any) -> Array:
        """+1 where f(x) > 0, and -1 for an outlier."""
        return np.where(self.decision_function(X) > 0, 1, -1)

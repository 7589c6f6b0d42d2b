"""SVR and NuSVR."""

from dataclasses import dataclass
from typing import Any

from sklearn.base import RegressorMixin

from ..kernels.rows import Array
from .base import KernelMachine


@dataclass(kw_only=True, repr=False, eq=False)
class Regressor(RegressorMixin, KernelMachine):
    """Regression that charges nothing for errors within a tube."""

    C: float = 1.0

    def predict(self, X: Any) -> Array:
        """f(x) at each row of X."""
        return self._values(X)[:, 0]


@dataclass(kw_only=True, repr=False, eq=False)
class SVR(Regressor):
    """Minimise |w|^2/2 + sum C_i max(0, |y_i - f(x_i)| - epsilon)."""

    epsilon: float = 0.1

    _model, _impl = "svr", "epsilon_svr"


@dataclass(kw_only=True, repr=False, eq=False)
class NuSVR(Regressor):
    """Minimise |w|^2/2 + sum C_i (nu epsilon + max(0, |y_i - f(x_i)| - epsilon)), over epsilon too."""

    nu: float = 0.5

    _model, _impl = "nu_svr", "nu_svr"

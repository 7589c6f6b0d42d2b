"""svmqp: the reference implementation of the support vector machine.

Each public name is imported on first use, so that `import svmqp` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .errors import ConvergenceError as ConvergenceError

HOMES = {
    "errors": ["SvmqpError", "InputError", "NotSeparableError", "IndefiniteKernelError", "ConvergenceError"],
    "kernels": ["Linear", "Polynomial", "RBF", "Laplacian", "Sigmoid", "Precomputed", "Spectrum"],
    "problem": ["Problem"],
    "solution": ["Solution"],
    "io": ["read_data"],
    "judge": ["certify"],
    "reference": ["solve", "solve_exact"],
    "crosscheck": ["cross_check"],
    "oracle": ["verify", "audit"],
    "estimators": ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"],
}
MODULES = ["plot", "testing"]

__version__ = "0.1.0"
__all__ = [*MODULES, *(name for names in HOMES.values() for name in names)]


def __getattr__(name: str) -> Any:
    if name in MODULES:
        return import_module(f".{name}", __name__)
    for home, names in HOMES.items():
        if name in names:
            return getattr(import_module(f".{home}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

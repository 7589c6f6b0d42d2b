"""One problem down every route, each answer judged on its own and then compared with the others."""

from .result import CrossCheck, Route
from .run import cross_check

__all__ = ["CrossCheck", "Route", "cross_check"]

"""The judge. It imports no solver, and recomputes everything from the data."""

from .bounds import Certificate, certify
from .mercer import check_mercer
from .uniqueness import OptimalSet
from .verdict import assess, distance

__all__ = ["Certificate", "OptimalSet", "assess", "certify", "check_mercer", "distance"]

"""Each model as a CVXPY problem, primal and dual. The textbook's three are `hard_margin`, `soft_margin`, `dual`."""

from .formulation import Formulation
from .route import answer

__all__ = ["Formulation", "answer"]

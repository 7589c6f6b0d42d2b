"""Each model's primal and dual as CVXPY problems. Start with `hard_margin`, `soft_margin` and `dual`."""

from .formulation import Formulation
from .route import answer

__all__ = ["Formulation", "answer"]

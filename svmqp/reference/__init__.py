"""`solve` and `solve_exact`: the solvers and the judge, put together."""

from .exact import ExactSolution, solve_exact
from .routes import METHODS, attempt, solve

__all__ = ["METHODS", "ExactSolution", "attempt", "solve", "solve_exact"]

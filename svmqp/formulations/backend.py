"""Clarabel, the interior-point solver behind every CVXPY route.

CVXPY compiles a formulation to: minimise x'Px/2 + q'x subject to Ax + s = b, with s in a cone. That is
scaled here, by rows and columns, because Clarabel's own equilibration cannot span the columns of real data.
"""

from dataclasses import dataclass
from types import SimpleNamespace

import cvxpy as cp
import numpy as np
from scipy import sparse

SETTINGS = {
    "equilibrate_enable": False,
    "max_iter": 100,
    "max_threads": 1,  # repeatable, and at these sizes no slower
    "tol_feas": 1e-10,  # residuals fall with the gap; any tighter, and Clarabel gives up when one wavers
    "iterative_refinement_abstol": 1e-13,
}
NO_POINT = ("PrimalInfeasible", "DualInfeasible", "AlmostPrimalInfeasible", "AlmostDualInfeasible")


@dataclass(frozen=True)
class Outcome:
    """Clarabel's account of a run. It guides the choice of units, and is never taken for a verdict."""

    status: str
    objective: float  # its size
    error: float  # the worst of its relative gap and residuals; inf if there is no point


def run(program: cp.Problem, accuracy: float, regularisation: float) -> Outcome:
    """Solve the program, and leave Clarabel's last point, if it has one, in the variables and constraints."""
    data, chain, inverse = program.get_problem_data(cp.CLARABEL, solver_opts={})
    P, q, A, b = (data[key] for key in "PcAb")

    columns = np.ones(len(q))
    if isinstance(program.objective, cp.Minimize):  # a primal has a column for each feature; a dual, a row
        columns /= np.maximum.reduce([columns, abs(A).max(axis=0).toarray().ravel(), abs(q)])
    D = sparse.diags_array(columns)
    A = A @ D
    rows = 1 / np.maximum(abs(A).max(axis=1).toarray().ravel(), np.where(np.isfinite(b), abs(b), 0))
    scaled = {"P": D @ P @ D, "c": columns * q, "A": (sparse.diags_array(rows) @ A).tocsc(), "b": rows * b}

    settings = {
        "tol_gap_abs": accuracy,
        "tol_gap_rel": accuracy,
        "static_regularization_constant": regularisation,
    }
    result = chain.solve_via_data(program, data | scaled, solver_opts=settings | SETTINGS)
    status, x, z = str(result.status), columns * result.x, rows * result.z
    if status in NO_POINT or not np.isfinite(np.r_[x, z, result.obj_val]).all():
        return Outcome(status, np.nan, np.inf)

    # CVXPY drops the point of a run that stopped early, but it is for the judge to say what it is worth.
    point = SimpleNamespace(status="Solved", x=x, z=z, obj_val=result.obj_val, solve_time=0, iterations=0)
    program.unpack_results(point, chain, inverse)
    size = max(abs(result.obj_val), abs(result.obj_val_dual), accuracy)
    gap = abs(result.obj_val - result.obj_val_dual) / size
    return Outcome(status, size, max(gap, max(result.r_prim, result.r_dual) / min(size, 1)))

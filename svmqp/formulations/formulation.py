"""A CVXPY problem whose parts can be found by name."""

from dataclasses import dataclass
from typing import Any, Self

import cvxpy as cp


@dataclass(frozen=True)
class Formulation:
    """After `program.solve()`, a variable has its `.value` and a constraint its `.dual_value`."""

    program: cp.Problem
    variables: dict[str, cp.Variable]
    constraints: dict[str, cp.Constraint]

    @classmethod
    def of(cls, objective: cp.Minimize | cp.Maximize, constraints: dict[str, Any]) -> Self:
        """The formulation with this objective and these named constraints."""
        program = cp.Problem(objective, list(constraints.values()))
        return cls(program, {variable.name(): variable for variable in program.variables()}, constraints)

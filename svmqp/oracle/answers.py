"""Another solver's numbers, checked and put in the judge's shapes."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..answer import Answer
from ..errors import InputError
from ..kernels.rows import Array, dense
from ..problem import Problem
from . import kkt


def read(problem: Problem, answer: Answer) -> Answer:
    """The answer in float64 and in the judge's shapes. NaN is kept: it is a wrong answer, not bad input."""
    if answer.alpha is None and answer.w is None:
        raise InputError("an answer needs alpha, or w for the linear kernel")
    if answer.w is not None and not problem.linear:
        raise InputError(f"w can be given for the linear kernel only, not for {problem.kernel}")
    sizes = (problem.n, 2 * problem.n) if problem.regression else (problem.n,)
    alpha: Any = vector("alpha", answer.alpha, *sizes)
    if alpha is not None and problem.regression and len(alpha) == problem.n:
        alpha = split(problem, alpha)
    b, w = vector("b", answer.b, 1), vector("w", answer.w, problem.X.shape[-1])
    return replace(answer, alpha=alpha, b=None if b is None else float(b[0]), w=w, bits=0)


def vector(name: str, values: Any, *sizes: int) -> Array | None:
    """A row, a column or a flat list of one of these sizes, as a flat copy."""
    if values is None:
        return None
    try:
        if np.iscomplexobj(values):
            raise TypeError
        array = np.array(dense(values), float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must hold real numbers, not {str(values)[:40]!r}") from None
    if array.size not in sizes or array.squeeze().ndim > 1:
        wanted = "be one number" if name == "b" else f"have {' or '.join(map(str, sizes))} entries"
        short = name == "alpha" and array.size < sizes[0]
        hint = "; rows that are not support vectors need a 0" if short else ""
        raise InputError(f"{name} must {wanted}, but its shape is {array.shape}{hint}")
    return array.ravel()


def split(problem: Problem, beta: Array) -> Array:
    """alpha from the signed coefficients in w = sum beta_i phi(x_i)."""
    if not problem.regression:
        return beta * problem.y
    alpha = np.maximum(np.r_[beta, -beta], 0)
    room = np.maximum(problem.bounds - abs(beta), 0)
    if problem.model == "nu_svr" and room.any():
        # Where the tube has shrunk to nothing, alpha_i and alpha*_i are both positive and beta hides it.
        missing = problem.nu * problem.bounds.sum() - alpha.sum()
        if missing > kkt.BLUR[0] * alpha.sum():
            alpha += np.tile(room, 2) * (missing / (2 * room.sum()))
    return alpha

"""Everything that svmqp raises on purpose."""

from typing import Any


class SvmqpError(Exception):
    """The root of svmqp's errors."""

    def __reduce__(self) -> tuple[Any, ...]:
        # Witnesses must survive the trip back from a worker process.
        return type(self).__new__, (type(self), *self.args), self.__dict__


class InputError(SvmqpError, ValueError):
    """An argument or a file is not what it must be, or is past a stated limit."""


class TooLargeError(InputError):
    """The problem is past the stated size limit of this method."""


class NotSeparableError(SvmqpError):
    """No hyperplane separates the classes, so the hard margin has no solution.

    `witness` has a weight u_i >= 0 for each row. Each class's weights sum to 1 and
    sum u_i y_i phi(x_i) = 0: they make one point that lies in both convex hulls.
    """

    def __init__(self, message: str, witness: Any) -> None:
        super().__init__(message)
        self.witness = witness


class IndefiniteKernelError(SvmqpError):
    """The kernel is not an inner product, so the dual is not convex.

    `witness` is a direction v, one entry for each row, with v'Kv < 0, and sum v = 0 where the
    intercept is free. For a matrix that is not symmetric it is the pair (i, j) with K_ij != K_ji.
    """

    def __init__(self, message: str, witness: Any) -> None:
        super().__init__(message)
        self.witness = witness


class ConvergenceError(SvmqpError):
    """No answer was verified to the tolerance. `best` is the nearest Solution, or None if there was none."""

    def __init__(self, message: str, best: Any = None) -> None:
        super().__init__(message)
        self.best = best

"""A support vector problem: data, a kernel and a model. With f(x) = <w, phi(x)> + b, the models minimise

    svc        |w|^2/2 + sum C_i xi_i                          y_i f(x_i) >= 1 - xi_i
    nu_svc     |w|^2/2 + sum s_i xi_i - nu S rho               y_i f(x_i) >= rho - xi_i
    svr        |w|^2/2 + sum C_i (xi_i + xi*_i)                -eps - xi*_i <= y_i - f(x_i) <= eps + xi_i
    nu_svr     |w|^2/2 + sum C_i (xi_i + xi*_i) + C nu S eps   the same, with eps a variable
    one_class  |w|^2/2 + sum s_i xi_i + nu S b                 f(x_i) >= -xi_i

over xi >= 0, where s_i is row i's weight, S = sum s_i and C_i = C s_i.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import inputs
from .errors import InputError
from .kernels import Function, Kernel, Linear, Precomputed
from .kernels.rows import Array, Matrix

MODELS = ("svc", "nu_svc", "svr", "nu_svr", "one_class")
LOSSES = ("hinge", "squared_hinge")
INTERCEPTS = ("free", "absent", "penalised")


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Problem:
    """Minimise |w|^2/2 + sum C_i xi_i subject to y_i f(x_i) >= 1 - xi_i, xi_i >= 0, or another `model`.

    X is an array, a sparse matrix or a data frame. The greater of the two labels becomes +1.
    C_i is C times `sample_weight[i]`, and C = inf is the hard margin. For "svc", `loss="squared_hinge"`
    charges C_i xi_i^2, and the intercept may be "absent" (b = 0) or "penalised", which adds
    (b / intercept_scaling)^2/2.

    >>> Problem([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"], C=float("inf")).y
    array([ 1.,  1., -1.])
    """

    X: Matrix
    y: Array  # +-1 for two classes, the targets for regression, all 1 for one class
    classes: Array | None  # the user's labels for -1 and +1
    C: float
    kernel: Kernel
    sample_weight: Array
    model: str
    nu: float
    epsilon: float
    loss: str
    intercept: str
    intercept_scaling: float
    feature_names: tuple[str, ...] | None
    written: dict[str, Any]  # the arguments that came as Fractions, for exact arithmetic

    def __init__(
        self,
        X: Any,
        y: Any = None,
        C: Any = 1.0,
        kernel: Any = Linear(),  # noqa: B008 (frozen)
        sample_weight: Any = None,
        *,
        model: str = "svc",
        nu: Any = 0.5,
        epsilon: Any = 0.1,
        loss: str = "hinge",
        intercept: str = "free",
        intercept_scaling: Any = 1.0,
    ) -> None:
        kernel = as_kernel(kernel)
        data = kernel.read(X)
        model = inputs.check_choice("model", model, MODELS)
        classes, targets = read_targets(model, y, data.shape[0])
        positive = "a positive finite number", lambda value: 0 < value < np.inf, inputs.LARGEST
        hard = isinstance(C, float | np.floating) and np.inf == C
        self.__dict__.update(
            X=data,
            y=targets,
            classes=classes,
            C=np.inf if hard else inputs.check_number("C", C, "positive, or inf", *positive[1:]),
            kernel=kernel.resolved(data),
            sample_weight=read_weights(sample_weight, data.shape[0]),
            model=model,
            nu=inputs.check_number("nu", nu, "in (0, 1]", lambda value: 0 < value <= 1),
            epsilon=inputs.check_number("epsilon", epsilon, "finite and >= 0", lambda e: 0 <= e < np.inf),
            loss=inputs.check_choice("loss", loss, LOSSES),
            intercept=inputs.check_choice("intercept", intercept, INTERCEPTS),
            intercept_scaling=inputs.check_number("intercept_scaling", intercept_scaling, *positive),
            feature_names=tuple(map(str, X.columns)) if hasattr(X, "columns") else None,
        )
        given = {"C": C, "nu": nu, "epsilon": epsilon, "intercept_scaling": intercept_scaling}
        given |= {"sample_weight": sample_weight, "y": y if self.regression else None}
        given |= {"X": X if data.ndim == 2 else None}
        written = {name: inputs.as_written(value) for name, value in given.items()}
        self.__dict__["written"] = {name: value for name, value in written.items() if value is not None}
        check_consistent(self)

    @property
    def n(self) -> int:
        """The number of rows."""
        return len(self.y)

    @property
    def multipliers(self) -> int:
        """The length of alpha: n, or 2n for regression."""
        return self.n * (2 if self.regression else 1)

    @property
    def bounds(self) -> Array:
        """C_i = C s_i, which is 0 for a row of weight 0 even when C = inf."""
        return np.multiply(self.C, self.sample_weight, out=np.zeros(self.n), where=self.sample_weight > 0)

    @property
    def hard(self) -> bool:
        """Whether this is the hard margin, C = inf."""
        return np.inf == self.C

    @property
    def linear(self) -> bool:
        """Whether phi(x) = x, so that w can be written down."""
        return isinstance(self.kernel, Linear)

    @property
    def regression(self) -> bool:
        """Whether each row has two multipliers: alpha then holds all alpha_i, followed by all alpha*_i."""
        return self.model in ("svr", "nu_svr")

    @property
    def classic(self) -> bool:
        """Whether this is the textbook's problem: two classes, hinge loss and a free intercept."""
        return (self.model, self.loss, self.intercept) == ("svc", "hinge", "free")

    @property
    def shift_invariant(self) -> bool:
        """Whether moving all phi(x_i) by one vector changes only b."""
        return self.intercept == "free" and self.model != "one_class"

    def coefficients(self, alpha: Array) -> Array:
        """The beta_i in w = sum beta_i phi(x_i): y_i alpha_i, or alpha_i - alpha*_i for regression."""
        return alpha[: self.n] - alpha[self.n :] if self.regression else np.where(self.y > 0, alpha, -alpha)

    def replace(self, **changes: Any) -> "Problem":
        """The same problem with some arguments changed. A gamma of "scale" keeps the value that it took."""
        names = ["X", "y", "C", "kernel", "sample_weight", "model", "nu", "epsilon", "loss", "intercept"]
        arguments = {name: getattr(self, name) for name in [*names, "intercept_scaling"]} | self.written
        if self.classes is not None:
            arguments["y"] = self.classes[(self.y > 0).astype(int)]
        changed = Problem(**arguments | changes)
        if "X" not in changes:
            changed.__dict__["feature_names"] = self.feature_names
        return changed

    def subset(self, rows: Any) -> "Problem":
        """The same problem on some of its rows."""
        X, y, weights = (self.written.get(name, getattr(self, name)) for name in ("X", "y", "sample_weight"))
        X = X[rows][:, rows] if isinstance(self.kernel, Precomputed) else X[rows]
        y = y if self.classes is None else self.classes[(y > 0).astype(int)]
        return self.replace(X=X, y=y[rows], sample_weight=weights[rows])

    def read(self, X: Any) -> Matrix:
        """New points, checked against the training data's columns."""
        names = tuple(map(str, X.columns)) if hasattr(X, "columns") else None
        if names and self.feature_names and names != self.feature_names:
            raise InputError(f"X has the columns {names}, but the problem has {self.feature_names}")
        points = self.kernel.read(X)
        if points.shape[1:] != self.X.shape[1:]:
            raise InputError(
                f"X has the shape {points.shape}, but the problem's rows have {self.X.shape[1:]}"
            )
        return points

    def __str__(self) -> str:
        width = "".join(f" × {d} feature{'s' * (d > 1)}" for d in self.X.shape[1:])
        parts = [f"{self.n} rows{width}"]
        parts += [self.model] * (self.model != "svc") + [f"{self.kernel} kernel"]
        parts += [f"C = {self.C:g}"] * (self.model not in ("nu_svc", "one_class"))
        parts += [f"nu = {self.nu:g}"] * (self.model not in ("svc", "svr"))
        parts += [f"epsilon = {self.epsilon:g}"] * (self.model == "svr")
        parts += ["squared hinge"] * (self.loss != "hinge")
        parts += [f"intercept {self.intercept}"] * (self.intercept != "free")
        return ", ".join(parts)

    def __repr__(self) -> str:
        return f"Problem({self})"


def check_problem(problem: Any) -> None:
    if not isinstance(problem, Problem):
        raise InputError(f"the first argument must be a svmqp.Problem, not a {type(problem).__name__}")


def as_kernel(kernel: Any) -> Kernel:
    if isinstance(kernel, Kernel):
        return kernel
    if isinstance(kernel, type) or not callable(kernel):
        raise InputError(f"kernel must be one such as svmqp.RBF(), or a function k(A, B), not {kernel!r}")
    return Function(kernel)


def read_targets(model: str, y: Any, n: int) -> tuple[Array | None, Array]:
    if model == "one_class":
        return None, inputs.floats("y", np.ones(n))
    if y is None:
        raise InputError(f"the model {model} needs y")
    if model in ("svr", "nu_svr"):
        return None, inputs.floats("y", inputs.column("y", y, n))
    classes, signs = inputs.two_classes(inputs.column("y", y, n))
    signs.flags.writeable = False
    return classes, signs


def read_weights(sample_weight: Any, n: int) -> Array:
    given = np.ones(n) if sample_weight is None else inputs.column("sample_weight", sample_weight, n)
    weights = inputs.floats("sample_weight", given)
    if weights.min() < 0:
        row = weights.argmin()
        raise InputError(f"sample_weight[{row}] is negative ({weights[row]:g}); weights must be 0 or more")
    if not weights.any():
        raise InputError("every sample_weight is zero, so there are no data")
    return weights


def check_consistent(problem: Problem) -> None:
    """Refuse arguments that are each fine but do not go together."""
    if isinstance(problem.kernel, Precomputed) and problem.X.shape[0] != problem.X.shape[1]:
        raise InputError(f"a precomputed kernel needs a square matrix, but X has the shape {problem.X.shape}")
    if problem.model != "svc" and (problem.loss, problem.intercept) != ("hinge", "free"):
        raise InputError(f"loss and intercept can be chosen for the model svc only, not for {problem.model}")
    if problem.model in ("nu_svc", "one_class") and problem.C != 1:
        raise InputError(f"the model {problem.model} has no C; it is governed by nu")
    if problem.hard and not problem.classic:
        raise InputError("C = inf, the hard margin, needs the model svc with hinge loss and a free intercept")
    if problem.classes is None:
        return
    totals = [problem.sample_weight[problem.y == sign].sum() for sign in (-1, 1)]
    if min(totals) == 0:
        empty = problem.classes[np.argmin(totals)]
        raise InputError(f"every row of class {empty} has weight zero, which leaves only one class")
    if problem.model == "nu_svc" and problem.nu > (most := 2 * min(totals) / sum(totals)):
        raise InputError(
            f"nu = {problem.nu:g} is infeasible: it must be in (0, {most:.6g}],"
            " twice the smaller class's share of the rows"
        )

"""From the options as typed to the arguments of Problem."""

import math
from dataclasses import fields
from fractions import Fraction
from typing import Any

from .. import kernels
from ..errors import InputError
from ..inputs import check_choice
from ..io.cells import plain_number
from ..io.sources import find_example
from ..problem import MODELS
from .options import ProblemOptions

KERNELS: dict[str, Any] = {
    "linear": kernels.Linear,
    "rbf": kernels.RBF,
    "poly": kernels.Polynomial,
    "polynomial": kernels.Polynomial,
    "laplacian": kernels.Laplacian,
    "sigmoid": kernels.Sigmoid,
    "precomputed": kernels.Precomputed,
    "spectrum": kernels.Spectrum,
}
KERNEL_PARAMETERS = ("gamma", "degree", "coef0", "k")
NUMBERS = ("C", "gamma", "coef0", "nu", "epsilon")
TEXTBOOK = {"model": "svc", "loss": "hinge", "intercept": "free"}


def problem_arguments(options: ProblemOptions, exact: bool) -> tuple[dict[str, Any], list[str]]:
    """Problem's keyword arguments, and a note on each option that has no effect."""
    given = _given(options, exact)
    arguments = _brought(options.data, given) | given
    kind = KERNELS[check_choice("--kernel", arguments.get("kernel", "linear"), tuple(KERNELS))]
    model = check_choice("--model", arguments.setdefault("model", "svc"), MODELS)
    parameters = {name: arguments.pop(name) for name in KERNEL_PARAMETERS if name in arguments}
    taken = {field.name for field in fields(kind)}
    arguments["kernel"] = kind(**{name: value for name, value in parameters.items() if name in taken})

    idle = {name: f"the {arguments['kernel'].name} kernel" for name in parameters if name not in taken}
    if "nu" in arguments and model in ("svc", "svr"):
        idle["nu"] = model
    if "epsilon" in arguments and model != "svr":
        idle["epsilon"] = model
    return arguments, [f"{name} has no effect on {what}" for name, what in idle.items()]


def _given(options: ProblemOptions, exact: bool) -> dict[str, Any]:
    """The options that were given, with names in one spelling and numbers as numbers."""
    given = {}
    for name in ("kernel", "degree", "k", *TEXTBOOK, *NUMBERS):
        value = getattr(options, name)
        if value is None:
            continue
        if isinstance(value, str):
            value = value.strip().lower()
        if name in TEXTBOOK:
            value = value.replace("-", "_").replace("penalized", "penalised")
        if name in NUMBERS and not (name == "gamma" and value in ("scale", "auto")):
            value = _number(name, value, exact)
        given[name] = value
    return given


def _brought(data: str, given: dict[str, Any]) -> dict[str, Any]:
    """The settings of a built-in example that still make sense beside those `given`."""
    example = find_example(data)
    brought = dict(example.settings) if example else {}
    own_kernel = brought.get("kernel", "linear")
    if KERNELS.get(given.get("kernel", own_kernel)) is not KERNELS[own_kernel]:
        brought = {name: value for name, value in brought.items() if name not in KERNEL_PARAMETERS}
    if any(given.get(name, usual) != usual for name, usual in TEXTBOOK.items()):
        brought.pop("C", None)  # It is the textbook problem's, and often inf, which no other model takes.
    return brought


def _number(name: str, text: str, exact: bool) -> float | Fraction:
    if text in ("inf", "infinity", "∞"):
        return math.inf
    try:
        top, slash, bottom = text.partition("/")
        value = Fraction(plain_number(top)) / (Fraction(plain_number(bottom)) if slash else 1)
        nearest = float(value)
    except (ValueError, ArithmeticError):
        raise InputError(f"{name} must be a number such as 0.25, 1e-3 or 1/4, not {text[:40]!r}.") from None
    return value if exact else nearest

"""Drawings of solutions and of SMO. Each function draws on the Axes that it is given, and returns it.

`style` sets the look and the language for a `with` block, and `save` writes the same bytes on every run.
"""

from .charts import convergence, gram_spectrum, margins, sweep
from .files import save
from .look import legend, style
from .plane import failures, solution
from .smo import smo_step

__all__ = [
    "convergence",
    "failures",
    "gram_spectrum",
    "legend",
    "margins",
    "save",
    "smo_step",
    "solution",
    "style",
    "sweep",
]

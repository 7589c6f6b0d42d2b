"""How svmqp's loops are compiled: cached, without the GIL, and with no liberty but fused multiply-adds."""

import sys
from typing import Any

from numba import njit
from numba.core import event

compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})
inlined = njit(inline="always")


class Announcer(event.Listener):
    """Says why the first solve pauses. Numba raises this event only when its cache has nothing."""

    announced = False

    def on_start(self, compilation: Any) -> None:
        if not self.announced and compilation.data["dispatcher"].py_func.__module__.startswith("svmqp."):
            self.announced = True
            print("svmqp: compiling its inner loops, which takes a few seconds, once", file=sys.stderr)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", Announcer())

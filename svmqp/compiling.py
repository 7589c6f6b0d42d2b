"""How svmqp's loops are compiled: on first use, cached, without the GIL, and with no liberty but fused
multiply-adds. Each loop also runs as the plain Python that it is, so a small problem need not load Numba."""

import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

helpers: list[Callable[..., Any]] = []
lock = threading.Lock()


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """Mark a function that compiled loops call."""
    helpers.append(function)
    return function


class Loop:
    """A function that is compiled when it is first called. `plain` is the function as written."""

    def __init__(self, plain: Callable[..., Any]) -> None:
        self.plain = plain

    def __call__(self, *arguments: Any) -> Any:
        with lock:
            native = compile_loop(self.plain)
        return native(*arguments)


@cache
def compile_loop(plain: Callable[..., Any]) -> Any:
    from numba import njit
    from numba.extending import register_jitable

    announce_compilation()
    options: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract"}}
    while helpers:
        register_jitable(forceinline=True, **options)(helpers.pop())
    try:
        return njit(cache=True, nogil=True, **options)(plain)
    except RuntimeError:  # neither the package's folder nor the user's cache folder can be written
        return njit(nogil=True, **options)(plain)


@cache
def announce_compilation() -> None:
    """Say why the first large solve pauses. Numba raises this event only when its cache has nothing."""
    from numba.core import event

    class Announcer(event.Listener):
        announced = False

        def on_start(self, compilation: Any) -> None:
            if not self.announced and compilation.data["dispatcher"].py_func.__module__.startswith("svmqp."):
                self.announced = True
                print("svmqp: compiling its inner loops, which takes a few seconds, once", file=sys.stderr)

        def on_end(self, compilation: Any) -> None:
            pass

    event.register("numba:compile", Announcer())

"""The process that runs a user's solver. It is a script that imports nothing of svmqp, so as to start fast.

Requests come as pickles on standard input, and each gets one pickle, (kind, content), on standard output.
"""

import faulthandler
import os
import pickle
import sys
import traceback
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np


def attempt(solver: Callable[[Any], Any], problem: Any) -> tuple[str, Any]:
    """("answer", its parts as float arrays), or else "raised" or "malformed" with a description."""
    try:
        found = solver(problem)
    except (Exception, SystemExit) as error:
        where = "".join(traceback.format_tb(error.__traceback__)[1:][-1:])
        said = f"{type(error).__name__}: {error}\n{where}".rstrip()
        return getattr(error, "suite_outcome", ("raised", said))
    parts = {}
    for name in ("alpha", "b", "w"):
        value = found.get(name) if isinstance(found, Mapping) else getattr(found, name, None)
        if value is None:
            continue
        try:
            parts[name] = np.asarray(value.toarray() if hasattr(value, "toarray") else value, float).ravel()
        except (TypeError, ValueError):
            return "malformed", f"{name} must hold numbers, not {value!r:.60}"
    if "b" not in parts or len(parts) < 2:
        return "malformed", f"an answer is a dict with b, and with alpha or w, not {found!r:.60}"
    return "answer", parts


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1):  # what the solver prints must not mix with the replies
        os.dup2(nowhere, stream)
    faulthandler.enable()

    def reply(message: tuple[str, Any]) -> None:
        pickle.dump(message, replies)
        replies.flush()

    sys.path[:], payload = pickle.load(requests)
    try:
        solver = pickle.loads(payload)
    except ModuleNotFoundError as error:
        return reply(("missing", error.name))
    reply(("ready", None))
    while requests.peek(1):
        problem, seconds = pickle.load(requests)
        # This watchdog needs no interpreter lock, so it stops compiled code too, and says where it was.
        faulthandler.dump_traceback_later(seconds, exit=True)
        outcome = attempt(solver, problem)
        faulthandler.cancel_dump_traceback_later()
        reply(outcome)


if __name__ == "__main__":
    serve()

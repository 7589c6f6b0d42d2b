"""A solver kept in a process of its own, where a hang or a crash costs one case and no more."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import IO, Any

import cloudpickle

from ..errors import InputError
from ..problem import Problem
from . import worker

STARTUP_SECONDS = 300.0  # for the solver's imports, which do not count against a case
GRACE_SECONDS = 2.0  # after which a process that its own watchdog has not ended is killed
UNSENDABLE = "the solver cannot be sent to another process ({}); timeout=None runs it in this one"


def last_lines(file: IO[bytes], start: int = 0) -> str:
    """The end of what a process wrote to a file, or where it was if Python's fault handler has said so."""
    file.seek(max(start, file.seek(0, os.SEEK_END) - 20_000))
    _, handled, text = file.read().decode(errors="replace").rpartition("(most recent call first):\n")
    if not handled:
        return "\n".join(line[:300] for line in text.splitlines()[-8:])
    frames = takewhile(lambda line: str(Path(__file__).parent) not in line, text.splitlines()[:4])
    return "\n".join(frame for frame in frames if subprocess.__file__ not in frame)


class Process:
    """One worker. Whatever it starts or leaves in its temporary folder ends with it."""

    def __init__(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="svmqp-", ignore_cleanup_errors=True)
        self.log = open(Path(folder.name, "log"), "a+b")  # noqa: SIM115 (closed by `end`)
        self.child: Any = subprocess.Popen(
            [sys.executable, "-P", worker.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            env=os.environ | {"TMPDIR": folder.name},
            start_new_session=True,
        )
        self.close = weakref.finalize(self, end, self.child, self.log, folder)

    def ask(self, request: Any, seconds: float) -> tuple[str, Any]:
        """The worker's reply; or "timeout" or "crashed", after which it is gone."""
        began, position = time.monotonic(), self.log.seek(0, os.SEEK_END)
        timer = threading.Timer(seconds + GRACE_SECONDS, kill, [self.child])
        timer.start()
        try:
            pickle.dump(request, self.child.stdin, protocol=4)  # which gives the solver writable arrays
            self.child.stdin.flush()
            return pickle.load(self.child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            said = last_lines(self.log, position)
            self.close()
            if time.monotonic() - began >= seconds:
                return "timeout", f"no answer in {seconds:g} s\n{said}".rstrip()
            return "crashed", f"the process {ending(self.child.returncode)}\n{said}".rstrip()
        finally:
            timer.cancel()


def ending(status: int) -> str:
    return f"ended with status {status}" if status >= 0 else f"was killed ({signal.strsignal(-status)})"


def kill(child: Any) -> None:
    with suppress(OSError):
        if child.returncode is None:
            os.killpg(child.pid, signal.SIGKILL) if os.name == "posix" else child.kill()


def end(child: Any, log: IO[bytes], folder: Any) -> None:
    kill(child)
    with suppress(OSError), log, child:  # leaving closes the pipes and waits
        pass
    folder.cleanup()


class Isolated:
    """`worker.attempt` with a time limit. Each thread that calls it gets a process, which is used again."""

    def __init__(self, solver: Callable[[Problem], Any], seconds: float | None) -> None:
        self.solver, self.seconds = solver, seconds
        self.processes: dict[int, Process] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Isolated, (self.solver, self.seconds)  # on a cluster, each copy starts its own processes

    def __call__(self, problem: Problem) -> tuple[str, Any]:
        if self.seconds is None:
            return worker.attempt(self.solver, problem)
        thread = threading.get_ident()
        if thread not in self.processes or not self.processes[thread].close.alive:
            self.processes[thread] = self.started()
        try:
            return self.processes[thread].ask((problem, self.seconds), self.seconds)
        except BaseException:  # such as Ctrl-C: the reply that is still to come would be taken for the next
            self.processes[thread].close()
            raise

    def started(self, by_value: tuple[Any, ...] = ()) -> Process:
        """A worker that holds the solver. Modules that it cannot import, such as some tests, go by value."""
        try:
            for module in by_value:
                cloudpickle.register_pickle_by_value(module)
            payload = cloudpickle.dumps(self.solver)
        except Exception as error:
            raise InputError(UNSENDABLE.format(error)) from None
        finally:
            for module in by_value:
                cloudpickle.unregister_pickle_by_value(module)
        process = Process()
        kind, content = process.ask((sys.path, payload), STARTUP_SECONDS)
        if kind == "missing" and sys.modules.get(content) not in (None, *by_value):
            return self.started((*by_value, sys.modules[content]))
        if kind != "ready":
            raise InputError(UNSENDABLE.format(f"{kind}: {content}"))
        return process

    def close(self) -> None:
        """End every process. The next call starts a new one."""
        for process in list(self.processes.values()):
            process.close()

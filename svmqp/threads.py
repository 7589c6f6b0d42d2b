"""All cores for blocks of work. BLAS keeps to one thread meanwhile, since its own would compete with ours."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401 (SciPy's own BLAS must be loaded before the controller looks for it)
from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Result = TypeVar("Result")


@cache
def blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


class Cores:
    """The BLAS limit is the whole process's, so the first thread in sets it and the last out lifts it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.holders = 0
        self.count = 1

    @contextmanager
    def held(self) -> Iterator[int]:
        """Yields the number of threads that BLAS had, which follows the user's and joblib's limits."""
        with self.lock:
            if not self.holders:
                allowed = [library.num_threads for library in blas().lib_controllers]
                self.count = min(allowed, default=os.cpu_count() or 1)
                self.limit = blas().limit(limits=1)
            self.holders += 1
        try:
            yield self.count
        finally:
            with self.lock:
                self.holders -= 1
                if not self.holders:
                    self.limit.restore_original_limits()


cores = Cores()


def spread(work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    """[work(task) for task in tasks], on all cores."""
    if len(tasks) == 1:  # which may have all of BLAS's threads
        return [work(tasks[0])]
    results: list[Any] = [None] * len(tasks)
    waiting = deque(enumerate(tasks))

    def drain() -> None:
        try:
            while True:
                try:
                    index, task = waiting.popleft()
                except IndexError:
                    return
                results[index] = work(task)
        finally:
            waiting.clear()  # after an error or Ctrl-C the other threads stop too

    with cores.held() as count:
        helpers = [pool(os.getpid()).submit(drain) for _ in range(min(count, len(tasks)) - 1)]
        drain()
        for helper in helpers:
            if not helper.cancel():  # one that never started is not waited for, so calls can nest
                helper.result()
    return results


@cache
def pool(process: int) -> ThreadPoolExecutor:
    """Threads do not survive a fork, so each process has its own."""
    return ThreadPoolExecutor(os.cpu_count(), "svmqp")

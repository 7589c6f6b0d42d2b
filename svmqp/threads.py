"""All cores for blocks of work. BLAS keeps to one thread meanwhile, since its own would compete with ours."""

import os
import threading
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
    """The BLAS limit belongs to the whole process, so the first thread in sets it and the last one out lifts it."""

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
    with cores.held() as count:
        if count == 1 or len(tasks) < 2:
            return [work(task) for task in tasks]
        with ThreadPoolExecutor(count) as pool:
            return list(pool.map(work, tasks))

"""Whole processes: how soon they start, how much memory they take, and how both grow with n."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial

import numpy as np

import svmqp
from svmqp.kernels.matrix import KernelMatrix
from svmqp.kernels.tiles import tiles_for

from .harness import header, path, race, row, two_classes

# A child inherits the peak memory of the process that forked it, so a small parent stands between.
PARENT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def process(*arguments, **environment):
    """The seconds and peak megabytes of a Python process, and what it printed."""
    start = time.perf_counter()
    command = [sys.executable, "-S", "-c", PARENT, sys.executable, *map(str, arguments)]
    lines = subprocess.run(
        command, env=os.environ | environment, check=True, capture_output=True, text=True
    ).stdout.splitlines()
    return time.perf_counter() - start, int(lines[-1]) // 1024, lines[:-1]


def commands():
    header("command", "s", "peak MB")
    row("import svmqp", *process("-c", "import svmqp")[:2])
    with tempfile.TemporaryDirectory() as folder:
        for command in [
            "--help",
            "solve li_hang --exact",
            "crosscheck li_hang",
            "crosscheck {heart_scale} --kernel rbf",
            "solve {heart_scale} --exact",
            "solve {a1a} --kernel rbf",
            "solve {reuters_acq}",
            "solve {abalone_scale} --model svr --kernel rbf",
            "solve {a9a}",
            "solve {a9a} --kernel rbf",
            "solve {cod-rna} --kernel rbf",
            "formula smo-eta K_{{11}}+K_{{22}}-2K_{{12}}",
            "derive --out {out}",
            "figure --out {out}",
            "suite --export {out}",
        ]:
            names = {word[1:-1] for word in command.split() if word.startswith("{")}
            places = {name: folder if name == "out" else path(name) for name in names}
            arguments = [word.format_map(places) for word in command.split()]
            row(
                "svmqp " + command.format_map({name: name for name in names}),
                *process("-m", "svmqp", *arguments)[:2],
            )
        first = process("-m", "svmqp", "solve", path("a1a"), "--kernel", "rbf", NUMBA_CACHE_DIR=folder)
        row("svmqp solve a1a --kernel rbf, with nothing compiled yet", *first[:2])


GROWTH = """
import sys, time, svmqp
X, y = svmqp.read_data(sys.argv[1])
rows, kernel = slice(None, None, int(sys.argv[2])), getattr(svmqp, sys.argv[3])()
svmqp.solve(svmqp.Problem(X[::50], y[::50], kernel=kernel))
start = time.perf_counter()
solution = svmqp.solve(svmqp.Problem(X[rows], y[rows], kernel=kernel))
print(solution.problem.n, len(solution.support), time.perf_counter() - start)
"""


def growth():
    header("data", "kernel", "rows", "support vectors", "s", "peak MB")
    for name, kernel in ("cod-rna", "RBF"), ("a9a", "RBF"), ("cod-rna", "Linear"):
        for stride in 16, 4, 1:
            _, megabytes, (line,) = process("-c", GROWTH, path(name), stride, kernel)
            rows, support, seconds = line.split()
            row(name, kernel, rows, support, float(seconds), megabytes)


def tiles():
    """Kernel entries a second, counted as the 2d operations of a dense inner product."""
    square = np.random.default_rng(0).random((2000, 2000))
    peak = 2 * 2000**3 / race(lambda: square @ square)[0]
    print(f"matrix multiplication: {peak / 1e9:.0f} Gflop/s\n")
    header("data", "kernel code", "ns an entry", "share of that rate")
    for name in "cod-rna", "a9a", "gauss-15000-100", "gauss-6000-800":
        problem = svmqp.Problem(*two_classes(name), kernel=svmqp.RBF())
        X, rows, columns = problem.X, np.arange(problem.n), np.arange(2048)
        matrices = {
            "compiled": tiles_for(problem.kernel, X),
            "plain": KernelMatrix(problem.kernel, X, X),
        }
        for label, K in matrices.items():
            if K is not None:
                (seconds,) = race(partial(K.times, rows, columns, np.ones(2048)))
                entry = seconds / (problem.n * 2048)
                row(name, label, entry * 1e9, 2 * X.shape[1] / entry / peak)

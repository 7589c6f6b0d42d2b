import subprocess
import sys
from pathlib import Path

import pytest

import svmqp.reference
from svmqp import ConvergenceError, __version__


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ("xor", "poly(gamma=1, degree=2, coef0=1) kernel, C = inf"),
        ("xor --degree 4 -C 1/4", "poly(gamma=1, degree=4, coef0=1) kernel, C = 0.25"),
        ("xor --kernel RBF", "rbf(gamma=0.5) kernel, C = inf"),
        ("li_hang --loss squared-hinge", "C = 1, squared hinge"),
    ],
)
def test_an_example_brings_what_the_user_does_not_give(svmqp_command, options, problem):
    assert svmqp_command(f"solve {options} --json")["problem"].endswith(problem)


def test_an_option_with_no_effect_is_pointed_out(svmqp_command):
    assert "gamma has no effect on the linear kernel" in svmqp_command("solve li_hang --gamma 2")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve missing.csv", "no file missing.csv"),
        ("solve .", "Cannot read"),
        ("solve xor -C 0", "positive"),
        ("solve xor -C nan", "must be a number"),
        ("solve xor -C 1/0", "must be a number"),
        ("solve xor -C 1e99999999", "must be a number"),
        ("solve xor --kernel gauss", "--kernel must be one of"),
        ("solve xor --trace --method dual", "textbook_smo"),
        ("solve xor --exact --method dual", "--exact"),
        ("solve xor --no-label", "one_class"),
        ("solve iris", "3 classes"),
        ("solve iris --model svr", "regression needs numbers"),
        ("crosscheck iris --label 1 --features 2", "do not look like classes"),
        ("crosscheck rents.csv", "--model svr"),
        ("crosscheck one.csv", "only one class"),
    ],
)
def test_bad_input(svmqp_command, line, cause):
    Path("one.csv").write_text("0.5,1\n0.25,1\n")
    Path("rents.csv").write_text("area,rent\n30,550\n45,700\n48,700\n80,1100\n95,1250\n")
    assert cause in svmqp_command(line, 2)


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (ConvergenceError("too slow"), 3, "Error: too slow"),
        (PermissionError(13, "Permission denied", "cache"), 2, "Error: cache: Permission denied"),
        (MemoryError(), 2, "memory"),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_errors_become_exit_statuses(svmqp_command, monkeypatch, error, status, message):
    def fail(*arguments, **options):
        raise error

    monkeypatch.setattr(svmqp.reference, "solve", fail)
    assert message in svmqp_command("solve xor", status)


def test_starting_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "svmqp", "--version"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout == f"svmqp {__version__}\n"
    assert "numpy" not in result.stderr

import importlib.util
import json
import os
import shutil
import signal
import sys
import threading
from pathlib import Path
from xml.etree import ElementTree

import pytest
from small_smo import smo
from typer.testing import CliRunner

import svmqp
from svmqp.cli import app
from svmqp.testing import Suite, check_solver

EXAMPLES = Path(__file__).parents[2] / "examples"


def suite_command(*arguments):
    return CliRunner().invoke(app, ["suite", *map(str, arguments)])


def load(path, monkeypatch):
    """A module that no other process can import by name."""
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, path.stem, module)
    spec.loader.exec_module(module)
    return module


def test_a_hang_a_crash_and_an_error_each_cost_one_case(monkeypatch):
    monkeypatch.setattr("svmqp.testing.shrinking.SECONDS", 0)

    def solver(problem):
        print("chatter", flush=True)
        if problem.n == 3:
            sum(range(10**15))  # never lets go of the interpreter lock
        if problem.n == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        if problem.n == 5:
            sys.exit("giving up")
        return smo(problem)

    names = ["w_zero", "alpha_at_C_xi_zero", "all_points_identical", "b_interval"]
    results = Suite(solver, cases=names, timeout=1).run().cases
    assert [result.cause for result in results] == ["timeout", "crashed", "raised", ""]
    assert "in solver" in results[0].message
    assert "giving up" in results[2].message


def test_a_closure_runs_on_several_cores():
    tolerance = 1e-4
    results = check_solver(lambda problem: smo(problem, tol=tolerance), tol=tolerance, jobs=2)
    assert [result.name for result in results.cases] == [case.name for case in Suite(smo).cases]


def test_a_solver_that_cannot_be_sent_names_the_remedy():
    lock = threading.Lock()
    with pytest.raises(svmqp.InputError, match="timeout=None"):
        check_solver(lambda problem: lock and smo(problem))


def test_scikit_learn_passes_and_its_silent_wrong_answers_do_not(monkeypatch):
    svc = load(EXAMPLES / "sklearn_svc.py", monkeypatch).svc
    assert check_solver(svc, kernels=["linear", "poly", "rbf"], weights=True, hard_margin=True).ok
    wrong = ["offset_1e4_float32", "timestamps_rbf", "rbf_flat", "low_rank_gram_40"]
    results = check_solver(svc, cases=wrong, expected_failures=wrong, timeout=None)
    assert {result.status for result in results.cases} == {"xfailed"}


@pytest.mark.skipif(not shutil.which("svm-train"), reason="needs LIBSVM's svm-train")
def test_svm_train_passes():
    options = ["--kernels", "linear,poly,rbf", "--hard-margin", "--"]
    result = suite_command(*options, sys.executable, EXAMPLES / "svm_train.py")
    assert result.exit_code == 0, result.output
    assert "failed" not in result.output


def test_a_program_sees_no_answer_and_no_shell_and_its_text_stays_text(tmp_path, monkeypatch):
    monkeypatch.setattr("svmqp.testing.shrinking.SECONDS", 0)
    monkeypatch.chdir(tmp_path)
    Path("my solver.py").write_text(
        "import json, shutil, sys\n"
        "shutil.copy(sys.argv[-2], 'seen.json')\n"
        "sys.exit(' '.join(sys.argv[1:-2]) + ' <b>&[red]\\x1b\\0')\n"
    )
    result = suite_command(
        f'"{sys.executable}" "my solver.py" $HOME > out', "--case", "w_zero,class_weights", "--junit", "r.xml"
    )
    said = "$HOME > out <b>&[red]\\x1b\\x00"
    assert result.exit_code == 1
    assert said in result.output
    assert not Path("out").exists()
    assert set(json.loads(Path("seen.json").read_text())) == {
        "version",
        "X",
        "y",
        "C",
        "kernel",
        "sample_weight",
        "tol",
        "data",
    }
    suite = ElementTree.parse("r.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["2", "1", "1"]
    assert said in suite.find("testcase/failure").text


@pytest.mark.parametrize(
    ("code", "said"), [("pass", "no answer file"), ("open(sys.argv[2], 'w').write('{')", "not JSON")]
)
def test_a_missing_or_broken_answer_file_is_named(code, said):
    solver = svmqp.testing.Command([sys.executable, "-c", f"import sys; {code}"])
    failure = Suite(solver, cases="alpha_at_C_xi_zero", timeout=None).run().failures[0]
    assert failure.cause == "malformed"
    assert said in failure.message


@pytest.mark.parametrize(
    ("code", "cause"), [("exit(1)", ""), ("import os; os.kill(os.getpid(), 9)", "crashed")]
)
def test_a_program_refuses_by_its_exit_status_and_not_by_dying(code, cause):
    solver = svmqp.testing.Command([sys.executable, "-c", code])
    assert Suite(solver, cases="hard_xor", hard_margin=True, timeout=None).run().cases[0].cause == cause


def test_a_program_is_told_the_tolerance_that_it_is_held_to(monkeypatch):
    monkeypatch.setattr("svmqp.testing.shrinking.SECONDS", 0)
    code = "import json, sys; sys.exit(f'told {json.load(open(sys.argv[1]))[\"tol\"]}')"
    suite = Suite(svmqp.testing.Command([sys.executable, "-c", code]), tol=1e-7, cases="w_zero")
    assert "told 1e-07" in suite.run().failures[0].message


def test_export_and_list(tmp_path):
    assert suite_command("--export", tmp_path / "cases", "--tier", "degenerate").exit_code == 0
    listed = [line.split()[0] for line in suite_command("--list", "--tier", "degenerate").output.splitlines()]
    assert sorted(listed) == sorted(path.stem for path in tmp_path.glob("cases/*.json"))


@pytest.mark.parametrize(
    "arguments",
    [[], ["no-such-solver"], ["'open"], [" "], ["--list", "--tier", "x"], ["--list", "--size", "2"]],
)
def test_bad_arguments_exit_with_2(arguments):
    result = suite_command(*arguments)
    assert result.exit_code == 2
    assert result.output.startswith("Error: ")

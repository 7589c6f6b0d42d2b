"""The suite in files, for solvers in any language."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..io.answer import AnswerFile, parse_answer
from ..io.files import StrPath, read_text, write_whole
from ..oracle.standards import USUAL_TOL
from ..problem import Problem
from .case import Case, problem_record
from .isolation import ending, last_lines


class ProgramError(Exception):
    """The program ended without an answer."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message.rstrip())
        self.suite_outcome = kind, str(self)  # what `worker.attempt` reports, in place of a traceback


class Command:
    """A solver that runs `COMMAND problem.json answer.json`, with no shell. Text is split into words."""

    def __init__(self, command: str | Sequence[StrPath]) -> None:
        try:
            words = shlex.split(command, posix=os.name == "posix") if isinstance(command, str) else command
        except ValueError as error:
            raise InputError(f"the command {command!r} cannot be split into words: {error}") from None
        self.words = [os.fspath(word) for word in words]
        if not self.words or not shutil.which(self.words[0]):
            raise InputError(f"no program {''.join(self.words[:1])!r} is found, or it is not executable")

    def __call__(self, problem: Problem, tol: float = USUAL_TOL) -> AnswerFile:
        """The program's answer. A Suite passes its own `tol`."""
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
            question, answer = Path(folder, "problem.json"), Path(folder, "answer.json")
            write_files(question, problem_record(problem) | {"tol": tol})
            nothing = subprocess.DEVNULL
            run = subprocess.run([*self.words, question, answer], stdin=nothing, stdout=nothing, stderr=log)
            if run.returncode:
                kind = "raised" if run.returncode > 0 else "crashed"
                raise ProgramError(kind, f"the program {ending(run.returncode)}\n{last_lines(log)}")
            if not answer.exists():
                raise ProgramError("malformed", f"the program wrote no answer file\n{last_lines(log)}")
            try:
                return parse_answer(read_text(answer))
            except InputError as error:
                raise ProgramError("malformed", f"the answer file is wrong: {error}") from None

    def __repr__(self) -> str:
        return f"svmqp.testing.Command({self.words!r})"


def write_files(path: Path, record: dict[str, Any]) -> None:
    """The record as JSON, and its data beside it in LIBSVM's format with every digit and every zero."""
    data = path.with_suffix(".libsvm")
    lines = (
        " ".join([f"{label:+d}", *(f"{index}:{value!r}" for index, value in enumerate(row, 1))]) + "\n"
        for label, row in zip(record["y"], record["X"], strict=True)
    )
    write_whole(data, "".join(lines))
    write_whole(path, json.dumps(record | {"data": data.name}, allow_nan=False) + "\n")


def export(folder: StrPath, cases: Iterable[Case]) -> None:
    """Write NAME.json, which holds the problem and its optimum, and NAME.libsvm for each case."""
    for case in cases:
        write_files(Path(folder, f"{case.name}.json"), case.record())

from pathlib import Path

import pytest
from typer.testing import CliRunner

from svmqp.cli import app
from svmqp.errors import InputError
from svmqp.symbolic.notes import MAX_MARKERS, check_notes

TEX, MARKDOWN = (Path(__file__).with_name(f"lecture.{suffix}") for suffix in ("tex", "md"))
RIGHT = r"w = \sum_i \alpha_i y_i x_i"


def verdicts(text, markdown=False):
    return [(finding.line, finding.name, finding.verdict) for finding in check_notes(text, markdown=markdown)]


def run(path):
    return CliRunner().invoke(app, ["notes", str(path)])


def test_latex_notes():
    assert verdicts(TEX.read_text()) == [
        (9, "weights", "right"),
        (14, "dual-objective", "right"),
        (19, "smo-eta", "wrong"),
        (22, "smo-low-unequal", "right"),
        (24, "smo-high-unequal", "right"),
        (26, "intercept", "right"),
    ]


def test_markdown_notes():
    expected = [(8, "decision-function", "wrong"), (13, "intercept", "right"), (16, "weights", "right")]
    assert verdicts(MARKDOWN.read_text(), markdown=True) == expected


def test_a_formula_in_a_block_quote():
    text = f"> <!-- svmqp: weights -->\n> $$\n> {RIGHT}\n> $$"
    assert verdicts(text, markdown=True) == [(3, "weights", "right")]


@pytest.mark.parametrize(
    "comment",
    ["svmqp: weights", "weights", "formula: weights", "svmqp formula weights", "% SVMQP: Weights t=y"],
)
def test_ways_to_mark(comment):
    assert verdicts(f"% {comment}\n$${RIGHT}$$") == [(2, "weights", "right")]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"% svmqp: wieghts\n${RIGHT}$", 2),
        ("% svmqp: weights\nNo formula follows.", 1),
        (f"% svmqp: weights\n% svmqp: weights\n${RIGHT}$", 1),
        (f"% svmqp: weights\nWith $C = 1$ it is ${RIGHT}$.", 1),
        (f"% svmqp: weights\n\\[ {RIGHT}\n + \\unknown \\]", 3),
        ("\\def\\loop{\\loop x}\n% svmqp: weights\n$\\loop$", 3),
    ],
)
def test_a_marker_is_never_passed_over(text, line):
    first = verdicts(text)[0]
    assert (first[0], first[2]) == (line, "unreadable")


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("gbk", "\r")])
def test_files_as_they_are_saved(tmp_path, encoding, newline):
    path = tmp_path / "notes.tex"
    path.write_text(TEX.read_text().replace("The curvature is", "曲率是"), encoding=encoding, newline=newline)
    result = run(path)
    assert result.exit_code == 1
    assert result.output.replace(str(path), "") == run(TEX).output.replace(str(TEX), "")
    assert f"{path}:19: smo-eta: wrong" in result.output


@pytest.mark.parametrize(
    ("formulas", "status"),
    [([RIGHT], 0), ([RIGHT, "0/0 w"], 3), (["0/0 w", "?"], 2), (["?", "2 w"], 1), ([], 2)],
)
def test_exit_status_is_that_of_the_worst_verdict(tmp_path, formulas, status):
    path = tmp_path / "notes.md"
    path.write_text("# Notes\n" + "".join(f"<!-- svmqp: weights -->\n$${latex}$$\n" for latex in formulas))
    assert run(path).exit_code == status


def test_an_equation_in_the_next_sentence_comes_before_a_later_display():
    assert verdicts(f"% weights\nFor $n$ points, ${RIGHT}$.\n\n$$b = 1$$") == [(2, "weights", "right")]
    assert verdicts(f"% weights\nFor $n$ points:\n\n$${RIGHT}$$") == [(4, "weights", "right")]
    assert verdicts(f"$$\n{RIGHT} <!-- svmqp: weights -->\n$$", markdown=True) == [(2, "weights", "right")]


def test_too_many_markers_are_refused():
    with pytest.raises(InputError, match="limit"):
        verdicts("% svmqp: weights\n" * (MAX_MARKERS + 1))

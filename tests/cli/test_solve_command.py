import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest


def typeset(body):
    """Compile a document with this body, and return TeX's log."""
    Path("page.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}", "utf-8"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "-draftmode", "page.tex"], check=True)
    return Path("page.log").read_text("latin-1")


def test_worked_examples_give_their_published_answers(svmqp_command):
    published = {
        "li_hang": {"w": ["1/2", "1/2"], "b": "-2", "alpha": ["1/4", "0", "1/4"]},
        "li_hang_exercise": {"w": ["-1", "2"], "b": "-2", "support": [0, 2, 4]},
        "xor": {"alpha": ["1/8"] * 4, "b": "0", "objective": "1/4"},
        "burges_crisp": {"alpha": ["1/4", "1/4"], "b_interval": ["-1/2", "1/2"]},
    }
    for name, expected in published.items():
        found = svmqp_command(f"solve {name} --exact --json")
        assert {key: found[key] for key in expected} == expected
    assert svmqp_command("solve two_points --json")["objective"] == pytest.approx(1 + np.exp(-4), rel=1e-12)
    assert "[1.018315639 +/- " in svmqp_command("solve two_points --exact")


def test_decimals_in_files_and_options_are_exact(svmqp_command):
    Path("data.csv").write_text("x,y\n0.1,1\n-0.1,-1\n")
    found = svmqp_command("solve data.csv -C 0.3 --exact --points --json")
    assert (found["alpha"], found["w"]) == (["3/10", "3/10"], ["3/50"])
    assert found["points"]["functional_margin"] == ["3/500", "3/500"]


def test_a_fraction_of_any_length_is_printed(svmqp_command):
    Path("data.csv").write_text("x,y\n1.0000000000000000000000001,1\n-1,-1\n")
    line = "solve data.csv --kernel poly --degree 99 --gamma 1.0000000000000000000000001 --exact"
    assert len(svmqp_command(f"{line} --json")["objective"]) > 10_000
    assert "~ marks a long fraction" in svmqp_command(line)


def test_the_text_names_the_columns_and_the_positive_class(svmqp_command):
    Path("melons.csv").write_text("编号,密度,[red]好瓜\n1,0.7,是\n2,0.2,否\n", encoding="utf-8")
    text = svmqp_command("solve melons.csv --positive 否 -C inf --points")
    for part in ("Features  密度\n", "[red]好瓜: positive is 否", "left out 编号", "(-4)", "on_margin"):
        assert part in text


def test_trace(svmqp_command):
    (step,) = svmqp_command("solve li_hang --trace --exact --json")["steps"]
    assert (step["eta"], step["high"], step["alpha2"], step["b"]) == ("8", "inf", "1/4", "-2")
    assert "unclipped" in svmqp_command("solve burges_crisp --method textbook_smo --trace")


def test_latex_keeps_the_users_text_in_comments(svmqp_command):
    Path("data.csv").write_text('a_$,"b\n\\oops",y\n3,3,%&\n4,3,%&\n1,1,#\n')
    tables = svmqp_command("solve data.csv -C inf --exact --trace --points --latex")
    assert r"$(\frac{1}{4}, 0, \frac{1}{4})$" in tables
    assert all(line.startswith("%") for line in tables.splitlines() if "oops" in line)
    if shutil.which("pdflatex"):
        tables += svmqp_command("solve two_points --exact --points --latex")
        tables += svmqp_command("solve li_hang --model svr -C 1e-7 --points --latex")
        typeset(tables)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("problem", ["xor --kernel rbf --exact", "wine --positive class_0"])
def test_a_long_vector_fits_the_page(svmqp_command, problem):
    assert "Overfull" not in typeset(svmqp_command(f"solve {problem} --latex"))


def test_a_refusal_shows_its_witness(svmqp_command):
    assert "Witness" in svmqp_command("solve xor --kernel linear", 1)
    assert svmqp_command("solve xor --kernel linear --json", 1)["witness"] == [0.5] * 4
    Path("gram.csv").write_text("1,2,1\n2,1,-1\n")
    v = np.array(svmqp_command("solve gram.csv --kernel precomputed --json", 1)["witness"])
    assert v @ [[1, 2], [2, 1]] @ v < 0
    found = svmqp_command("solve gram.csv --kernel precomputed --allow-indefinite --json")
    assert (found["status"], found["alpha_unique"]) == ("stationary", None)


def test_regression_one_class_and_strings(svmqp_command):
    Path("line.csv").write_text("x,t\n0,1\n2,5\n3,7\n")
    found = svmqp_command("solve line.csv --model svr --epsilon 0.3 -C 100 --exact --json")
    assert Fraction(found["w"][0]) == 2 - Fraction(2, 10)
    assert "--no-label" in svmqp_command("solve line.csv --model one_class", 2)
    assert svmqp_command("solve line.csv --model one-class --no-label --json")["data"]["features"] == [
        "x",
        "t",
    ]
    Path("dna.csv").write_text("dna,site\nAAA,1\nCCC,0\n")
    found = svmqp_command("solve dna.csv --kernel spectrum --word-length 2 --json")
    assert found["alpha"] == pytest.approx([1 / 4, 1 / 4])


def test_a_trace_says_when_it_stops_short_of_the_optimum(svmqp_command):
    Path("data.csv").write_text("a,b,y\n1,2,1\n2,3,1\n3,3,1\n2,1,-1\n3,2,-1\n")
    assert "stop short" in svmqp_command("solve data.csv --exact --trace")
    assert "stop short" not in svmqp_command("solve li_hang --exact --trace")

"""The commands, and the files that they write."""

import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from typer.testing import CliRunner

from svmqp import Problem, gallery, plot, solve
from svmqp.cli import app
from svmqp.plot.files import FORMATS
from svmqp.plot.fonts import chinese_fonts

NAME, CLASS = r"cost_$ in $US <a&b> 5% \x{}#^~", "_low$1$"
needs_chinese = pytest.mark.skipif(not chinese_fonts(), reason="no CJK font is installed")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def output_of(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=True)


def run(*arguments):
    return CliRunner().invoke(app, arguments)


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "odd.csv").write_text(f"{NAME},b,kind\n3,3,high\n4,3,high\n1,1,{CLASS}\n0,2,{CLASS}\n")


def test_the_bytes_depend_on_neither_the_process_nor_the_users_settings(tmp_path):
    (tmp_path / "matplotlibrc").write_text("font.size: 20\nsavefig.transparent: True\nlines.color: red\n")
    lang = "zh" if chinese_fonts() else "en"
    script = (
        f"from svmqp.gallery import build\nfor f in {FORMATS}: build('slack', 'other', form=f, lang={lang!r})"
    )
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    for form in FORMATS:
        (path,) = gallery.build("slack", "own", form=form, lang=lang)
        assert path.read_bytes() == (tmp_path / "other" / path.name).read_bytes()


def test_global_settings_are_left_alone():
    before = dict(matplotlib.rcParams.copy())
    gallery.build("hard-margin", ".", style="slides")
    figure = Figure()
    plot.legend(plot.solution(figure.subplots(), solve(Problem([[0, 0], [1, 1]], [0, 1]))))
    plot.save(figure, "own.pdf")
    assert dict(matplotlib.rcParams.copy()) == before


@needs("pdffonts")
@pytest.mark.parametrize(
    ("lang", "word"), [("en", "exponential"), pytest.param("zh", "函数间隔", marks=needs_chinese)]
)
def test_pdf_fonts_are_embedded_truetype(lang, word, caplog):
    (path,) = gallery.build("losses", ".", lang=lang)
    assert not caplog.records
    listing = output_of("pdffonts", path)
    fonts = listing.stdout.splitlines()[2:]
    assert fonts
    assert all("CID TrueType" in font and "yes yes yes" in font for font in fonts)
    assert listing.stderr == output_of("pdftoppm", "-r", "20", path, "page").stderr == ""
    assert word in output_of("pdftotext", path, "-").stdout


@needs("pdftotext")
def test_a_users_words_stay_text():
    assert run("plot", "odd.csv").exit_code == 0
    text = output_of("pdftotext", "odd-solution.pdf", "-").stdout
    assert NAME in text
    assert CLASS in text


def test_a_users_words_leave_svg_well_formed():
    assert run("plot", "odd.csv", "--out", "odd.svg").exit_code == 0
    assert ElementTree.parse("odd.svg").getroot().tag.endswith("svg")


@needs("pdflatex")
@needs("pdftotext")
def test_pdf_and_pgf_compile_in_latex(tmp_path):
    if subprocess.run(["kpsewhich", "pgf.sty"], capture_output=True).returncode:
        pytest.skip("pgf is not installed")
    assert run("plot", "odd.csv", "--format", "pgf").exit_code == 0
    gallery.build("distance", ".", form="pdf")
    gallery.build("distance", ".", form="pgf")
    body = r"\includegraphics{distance.pdf}\par\input{distance.pgf}\par\input{odd-solution.pgf}"
    (tmp_path / "notes.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{pgf}}\begin{{document}}{body}\end{{document}}"
    )
    output_of("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "notes.tex")
    assert "<a&b> 5%" in output_of("pdftotext", "notes.pdf", "-").stdout


def test_chinese_without_a_font_is_refused_clearly(monkeypatch, tmp_path):
    bundled = [font for font in fontManager.ttflist if font.fname.startswith(matplotlib.get_data_path())]
    monkeypatch.setattr(fontManager, "ttflist", bundled)
    (tmp_path / "melons.csv").write_text("密度,好瓜\n1,是\n2,否\n", encoding="utf-8")
    for arguments in (["figure", "slack", "--lang", "zh"], ["plot", "melons.csv"]):
        result = run(*arguments)
        assert result.exit_code == 2
        assert "CJK font" in result.stderr
    assert not list(tmp_path.rglob("*.pdf"))


def test_figures_are_listed_and_found_by_name_or_number(tmp_path):
    assert len(run("figure", "--list").stdout.splitlines()) == 27
    assert run("figure", "Hard_Margin", "02", "--out", "notes", "--format", "PNG").exit_code == 0
    assert sorted(path.name for path in (tmp_path / "notes").iterdir()) == ["distance.png", "hard-margin.png"]


@pytest.mark.parametrize(
    ("arguments", "file"),
    [
        ("iris_pair", "iris_pair-margins.svg"),
        ("iris --features 3-4 --positive setosa --out new", "new/iris-solution.svg"),
        ("xor --show spectrum", "xor-spectrum.svg"),
        ("li_hang_exercise --show convergence", "li_hang_exercise-convergence.svg"),
        ("burges_crisp --show c-sweep", "burges_crisp-c-sweep.svg"),
        ("two_points --show gamma-sweep", "two_points-gamma-sweep.svg"),
        ("odd.csv --model one_class --kernel rbf", "odd-solution.svg"),
        ("li_hang --method dual", "li_hang-solution.svg"),
    ],
)
def test_plot_writes_the_file_that_it_names(arguments, file, tmp_path):
    result = run("plot", *arguments.split(), "--format", "svg")
    assert result.exit_code == 0
    assert result.stdout.split()[-1] == os.path.normpath(file)
    assert (tmp_path / file).exists()


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("figure slack nonsense", 2, "no figure 'nonsense'"),
        ("figure slack --format jpg", 2, "jpg"),
        ("figure slack --lang fr", 2, "fr"),
        ("figure slack --out odd.csv", 2, "Cannot write"),
        ("plot odd.csv --out odd.csv", 2, "csv"),
        ("plot odd.csv --out a.pdf --format svg", 2, "--format"),
        ("plot iris_pair --show solution", 2, "--features"),
        ("plot li_hang --show gamma-sweep", 2, "no gamma"),
        ("plot li_hang --show c-sweep", 2, "finite C"),
        ("plot xor --kernel linear", 1, "separa"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(arguments, status, cause, tmp_path):
    result = run(*arguments.split())
    assert result.exit_code == status
    assert cause in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["odd.csv"]

import gzip
from fractions import Fraction

import numpy as np
import pytest
from openpyxl import Workbook

from svmqp import InputError, read_data
from svmqp.io import table, workbook
from svmqp.io.dataset import Reading
from svmqp.io.sources import read_dataset

X = [[0.697, 1460.5], [-0.774, 0.376], [0.634, 2.25], [0.608, -3], [0.556, 0.215], [0.403, 0.237]]
Y = ["yes", "yes", "yes", "no", "no", "no"]
BODY = "".join(f"{a},{b},{label}\n" for (a, b), label in zip(X, Y, strict=True))
CLEAN = "density,sugar,ripe\n" + BODY
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def numbered(name, text=CLEAN):
    return "".join(f"{row or name},{line}\n" for row, line in enumerate(text.splitlines()))


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(path, Reading(**options))

    return read


SAME = {
    "clean": CLEAN,
    "no header": BODY,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "padding": CLEAN.replace(",", " , "),
    "quotes": "".join('"' + line.replace(",", '","') + '" \n' for line in CLEAN.splitlines()),
    "decimal commas": EUROPEAN,
    "decimal commas, no header": EUROPEAN.split("\n", 1)[1],
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "thousands": CLEAN.replace("1460.5", '"1,460.5"'),
    "European thousands": EUROPEAN.replace("1460,5", "1.460,5"),
    "typographic minus": CLEAN.replace("-", "−"),
    "full-width digits": CLEAN.replace("2.25", "２．２５"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "title": "Melons, spring harvest\nExported,2024\n\n" + CLEAN,
    "title, no header": "Melons\n" + BODY,
    "title and spaces": "Melons of the 2024 harvest\n" + CLEAN.replace(",", " "),
    "Excel's sep line": "sep=;\n" + EUROPEAN,
    "NumPy's header": "# " + CLEAN.replace(",", " "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "Markdown fence": f"```csv\n{CLEAN}```\n",
    "label spelling": CLEAN.replace("yes", " YES. ", 1),
    "pandas index": numbered(""),
    "id": numbered("SampleID"),
    "Chinese row numbers": numbered("编号").encode("gbk"),
    "byte-order mark": BODY.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("name", SAME)
def test_gives_the_clean_result(read, name):
    dataset = read(SAME[name])
    assert (dataset.X.tolist(), dataset.y.tolist()) == (X, Y)


REFUSED = {
    "row 4, column 2 .'sugar'.: the cell is empty": CLEAN.replace("2.25", ""),
    "row 4, column 2 .'sugar'.: 'NaN' is not a number": CLEAN.replace("2.25", "NaN"),
    "'2_25' is not a number": CLEAN.replace("2.25", "2_25"),
    "'10²' is not a number": CLEAN.replace("2.25", "10²"),
    "too large": CLEAN.replace("2.25", "1e999"),
    "row 2, column 1 .'id2'.: 'green'": "id2,x,y\ngreen,1.5,0\nblack,2.5,1\n",
    "row 5, column 3 .'ripe'.: 'NA' is a missing value": CLEAN.replace("no", "NA", 1),
    "row 1, column 1: 'NA' is not a number": "NA,NA,yes\n" + BODY,
    "row 1, column 1: the cell is empty": ",,yes\n" + BODY,
    "row 1, column 1: 'O.5' is not a number": "O.5,yes\n0.2,yes\n0.1,no\n",
    "row 1 ends at column 2": "0.5,yes\n" + BODY,
    "row 8, column 1": CLEAN + CLEAN,
    "row 7, column 1": BODY + CLEAN,
    "row 4 ends at column 4": CLEAN.replace("2.25", "2,25"),
    "row 1 names 3 columns, but the rows below it have 5": "a,b,y\n0,5,1,5,1\n0,25,2,5,0\n",
    "row 2 cannot be split": CLEAN.replace("yes", '"yes', 1),
    "'1,460' may have a decimal mark or a thousands": CLEAN.replace("1460.5", '"1,460"'),
    "'1.460' may have a decimal mark or a thousands": EUROPEAN.replace("1460,5", "1.460"),
    "'column 1' counts 1 to 6": numbered("").split("\n", 1)[1],
    "'melon' counts 1 to 6": numbered("melon"),
    "'Total' marks a summary": "id,x,y\n1,0.5,1\n2,0.25,1\n3,2,0\nTotal,2.75,2\n",
    "last column, 'pixel' or 'label'": "label,pixel\n1,0\n0,255\n",
    "no other row has this label": "400,410,class\n" + BODY,
    "may be data or may number the columns": "0,1,2\n0.5,2,1\n0.25,3,0\n",
    "row 4, column 2 .'y'.: 'l' is not a number": "x,y\n.1,0\n.2,1\n.3,l\n.4,0\n",
    "no data below the header": "density,sugar,ripe\n",
    "holds no data": "",
    "not text": bytes(range(256)),
    "old or encrypted Excel": b"\xd0\xcf\x11\xe0\xa1",
    "not a readable .xlsx": b"PK\x03\x04 cut short",
    "damaged gzip": gzip.compress(CLEAN.encode())[:-9],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_names_the_cause(read, cause):
    with pytest.raises(InputError, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("gbk", ("是", "否")),
        ("gbk", ("陽性", "陰性")),
        ("gbk", ("瞭望", "啰嗦")),
        ("cp1252", ("bénin", "malin")),
        ("cp1252", ("größer", "kleiner")),
        ("utf-8", ("да", "нет")),
        ("utf-8", ("○", "×")),
        ("utf-16", ("○", "×")),
    ],
)
def test_labels_in_any_script(read, encoding, labels):
    text = CLEAN.replace("yes", labels[0]).replace("no", labels[1])
    assert read(text.encode(encoding)).y.tolist() == [labels[0]] * 3 + [labels[1]] * 3


def test_capitals_do_not_change_which_label_is_greater(read):
    y = read(CLEAN.replace("yes", "Yes")).y
    assert y[0] > y[-1]


def test_says_what_it_used_and_left_out(read):
    dataset = read("Melons\n" + numbered("id"))
    assert (dataset.features, dataset.label) == (["density", "sugar"], "ripe")
    assert dataset.notes == ("left out id (row numbers or IDs)", "skipped the title in row 1")


def test_a_measurement_named_like_an_id_is_kept(read):
    assert read(CLEAN.replace("density", "index")).X.tolist() == X


def test_options_choose_columns_and_the_positive_class(read):
    dataset = read("Kind,a,b,c\nA,1,2,3\nB,4,5,6\nC,7,8,9\n", label="kind", features="c,2-3", positive="b")
    assert dataset.X.tolist() == [[3, 1, 2], [6, 4, 5], [9, 7, 8]]
    assert (dataset.y.tolist(), dataset.classes) == ([-1, 1, -1], ("A, C", "B"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"label": 0}, "numbers 1 to 3"),
        ({"features": ["colour"]}, "no column 'colour'"),
        ({"features": "1-3"}, "both the label and a feature"),
        ({"features": "1,density"}, "twice"),
        ({"positive": "maybe"}, "Its classes are no, yes"),
    ],
)
def test_bad_options(read, options, cause):
    with pytest.raises(InputError, match=cause):
        read(CLEAN, **options)


def test_options_settle_what_is_ambiguous(read):
    assert read("400,410,class\n" + BODY, header=True).X.tolist() == X
    assert read("x,y\n0.5,y\n0.25,n\n", header=True).X.tolist() == [[0.5], [0.25]]
    assert read("Melons\n" + CLEAN.replace("sugar", "%"), header=True).X.tolist() == X
    assert read("0,1,2\n5,2,1\n", header=False).X.tolist() == [[0, 1], [5, 2]]
    assert read(EUROPEAN.replace("1460,5", "1.460"), decimal=",").X[0, 1] == 1460
    assert read(numbered("melon"), features="1-3").X[:, 0].tolist() == [1, 2, 3, 4, 5, 6]


def test_exact_numbers_have_their_written_value(read):
    assert read("x;z;y\n0,1;1e-30;1\n2;3;0\n", exact=True).X[0].tolist() == [
        Fraction(1, 10),
        Fraction(1, 10**30),
    ]


def test_targets_strings_and_no_label(read):
    assert read("x;t\n1;0,5\n7;2,25\n").y.tolist() == [0.5, 2.25]
    assert read("1.5,2\n3,4.5\n", label=False).X.tolist() == [[1.5, 2], [3, 4.5]]
    for header in ("", "dna,site\n"):
        assert read(header + "ACG,a\nTTA,b\nGGC,a\n", kernel="spectrum").X.tolist() == ["ACG", "TTA", "GGC"]


def test_workbook(tmp_path, monkeypatch):
    book, path = Workbook(), tmp_path / "melons.xlsx"
    book.active.append(["Weighed in", 2024])
    for title in ("Spring", "Autumn"):
        sheet = book.create_sheet(title)
        for row in [["Melons"], [], [None, "density", "sugar", "ripe"]]:
            sheet.append(row)
        for x, label in zip(X, Y, strict=True):
            sheet.append([None, *x, label])
        book.save(path)
        if title == "Spring":
            assert [part.tolist() for part in read_data(path)] == [X, Y]
    with pytest.raises(InputError, match="--sheet: Sheet, Spring, Autumn"):
        read_data(path)
    assert read_data(path, sheet="autumn", exact=True)[0][0, 0] == Fraction(697, 1000)
    monkeypatch.setattr(workbook, "MAX_CELLS", 10)
    with pytest.raises(InputError, match="limit of 10 cells"):
        read_data(path, sheet="autumn")


@pytest.mark.parametrize("separator", ", ")
def test_one_row_of_too_many_columns_is_refused(read, separator):
    with pytest.raises(InputError, match="limit of 100,000 columns"):
        read(f"1{separator}2\n" * 300 + f"1{separator}" * 100_000 + "1\n")


def test_a_long_table_keeps_every_digit_up_to_its_limit(read, monkeypatch):
    values = np.random.default_rng(0).normal(size=(1500, 100))
    text = "\n".join(",".join(map(repr, row)) for row in values.tolist())
    assert np.array_equal(read(text, label=False).X, values)
    monkeypatch.setattr(table, "MAX_CELLS", values.size - 1)
    with pytest.raises(InputError, match="limit of 149,999 cells"):
        read(text)


def test_the_watermelon_files_agree(data_dir):
    X, y = read_data(data_dir / "textbook/watermelon_3.0a.csv", positive=1)
    for name, options in [
        ("3.0a_zh_01", {"positive": 1}),
        ("3.0a_zh", {"positive": "是"}),
        ("3.0_zh", {"positive": "是", "features": "密度，含糖率"}),
    ]:
        other = read_data(data_dir / f"textbook/watermelon_{name}.csv", **options)
        assert np.array_equal(other[0], X) and np.array_equal(other[1], y)

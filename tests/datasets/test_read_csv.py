"""A file as people save it gives the clean file's result, or a message that names the cure."""

import io
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from logitlab import datasets

CLEAN = """mass,length,site,kind
1200,3.5,north,café
950,-4.25,south,tea
1800,5,north,tea
1200,2.5,east,café
"""
X = [[1200, 3.5, 1, 0], [950, -4.25, 0, 1], [1800, 5, 1, 0], [1200, 2.5, 0, 0]]
SEMICOLONS = CLEAN.replace(",", ";")
COMMAS = SEMICOLONS.replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)


@pytest.fixture
def read(tmp_path):
    def read(content, target="kind", **options):
        file = tmp_path / "table.csv"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return datasets.read_csv(file, target, **options)

    return read


def table(**columns):
    rows = [list(columns), *zip(*columns.values())]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def with_column(name, cells):
    return table(**{name: cells}, x=np.arange(len(cells)) / 7, kind=["a", "b"] * len(cells))


def assert_clean(data):
    assert data.X.tolist() == X
    assert data.t.tolist() == ["café", "tea", "tea", "café"]
    assert [n.lower() for n in data.feature_names] == ["mass", "length", "site=north", "site=south"]


SAME = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "empty rows": "\n,,,\n" + CLEAN.replace("\n", "\n\n  \n,,,\n"),
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", " \n "),
    "no-break spaces": CLEAN.replace(",", "\xa0,"),
    "quotes and spaces": re.sub(r"[^,\n]+", r' "\g<0>" ', CLEAN),
    "separator ends each line": CLEAN.replace("\n", ",\n"),
    "separator ends each row of data": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "capitals in the header": HEADER.upper() + "\n" + BODY,
    "accent stored apart": CLEAN.replace("é", "e\u0301", 1),
    "typographic minus": CLEAN.replace("-", "−"),
    "exponent": CLEAN.replace("1800", "1.8E+03"),
    "bars": CLEAN.replace(",", "|"),
    "runs of blanks": CLEAN.replace(",", "  ").replace("5  ", "5\t"),
    "decimal commas": COMMAS,
    "decimal commas and thousands points": COMMAS.replace("1200", "1.200"),
    "title": "Drinks by kind\n\n" + CLEAN,
    "padded titles": "Drinks,,,\nExported:,1 May,,\n" + CLEAN,
    "title that is the target's name": "Kind\n" + CLEAN,
    "title with commas above semicolons": "Drinks, hot, cold, and other\n" + COMMAS,
    "comment": "# drinks\n" + CLEAN,
    "Excel's line for the separator": "sep=;\n" + SEMICOLONS,
}


@pytest.mark.parametrize("form", SAME)
def test_ordinary_forms_give_the_clean_result(read, form):
    assert_clean(read(SAME[form]))
    names = datasets.column_names(io.BytesIO(SAME[form].encode()))
    assert [name.lower() for name in names] == HEADER.split(",")


def test_what_was_worked_out_is_said(read):
    assert "starts in row 3" in read(SAME["title"]).notes[0]
    assert "decimal=','" in read(COMMAS).notes[0]


@pytest.mark.parametrize(
    "content, name",
    [
        ('"mass\n(kg)",hours,passed\n1.5,2,y\n2.5,2,n\n', "mass (kg)"),
        ("Mass, kg;hours;passed\n1,5;2;y\n2,5;2;n\n", "Mass, kg"),
        ("Mass, kg;passed\n1,5;y\n2,5;n\n", "Mass, kg"),
        ("Score on 'maths' test,h,passed\n1.5,2,y\n2.5,2,n\n", "Score on 'maths' test"),
        ("a;b,tags,passed\n1.5,p;q;r,y\n2.5,p,n\n", "a;b"),
        ("2019,2020,passed\n1.5,2,y\n2.5,2,n\n", "2019"),
    ],
)
def test_a_header_may_hold_anything(read, content, name):
    assert read(content, "passed").column(name).tolist() == [1.5, 2.5]
    assert datasets.column_names(io.StringIO(content))[0] == name


def test_a_file_with_no_header_has_numbered_columns_and_loses_no_row(read):
    data = read("Drinks\n" + BODY, "column 4")
    assert data.X.tolist() == X and "Row 2 is an example" in data.notes[1]


CURED = {
    "quoted decimal commas": (re.sub(r"(-?\d)\.(\d+)", r'"\1,\2"', CLEAN), "','", {"decimal": ","}),
    "thousands commas": (CLEAN.replace("1200", '"1,200"'), "thousands=','", {"thousands": ","}),
    "thousands spaces": (CLEAN.replace("1200", "1\xa0200"), "thousands=' '", {"thousands": " "}),
    "Windows encoding": (CLEAN.encode("cp1252"), "encoding=", {"encoding": "cp1252"}),
    "UTF-16": (CLEAN.encode("utf-16"), "encoding=", {"encoding": "utf-16"}),
    "title with a stray quote": ('"Hot" drinks\n' + CLEAN, "Row 1.*quote", {"skiprows": 1}),
    "footnote": (CLEAN + "Source: the till\n", "skipfooter=1", {"skipfooter": 1}),
    "long footnote": (CLEAN + "From a, b, c, d, e\n", "row 6 has more", {"skipfooter": 1}),
    "totals, a gap, a note": (CLEAN + "5150,6.75,,\n\nEnd\n", "skipfooter=3", {"skipfooter": 3}),
    "units row": (f"{HEADER}\ng,cm,,\n{BODY}", r"skiprows=\[1\]", {"skiprows": [1]}),
    "totals": (CLEAN + "5150,6.75,Total,\n\n", "skipfooter=1", {"skipfooter": 1}),
    "no header": (BODY, "names=", {"names": HEADER.split(",")}),
    "capitals in a label": (
        CLEAN.replace("5,north,tea", "5,North,tea"),
        "case=",
        {"case": "merge"},
    ),
}


@pytest.mark.parametrize("form", CURED)
def test_other_forms_name_the_option_that_gives_the_clean_result(read, form):
    content, message, options = CURED[form]
    with pytest.raises(ValueError, match=message):
        read(content)
    assert_clean(read(content, **options))


def test_a_point_among_semicolons_may_group_thousands(read):
    content = "mass;kind\n1.200;a\n950;b\n1.200;a\n"
    with pytest.raises(ValueError, match="'1.200' is ambiguous.*decimal='.' or "):
        read(content)
    assert read(content, decimal=".").X[0, 0] == 1.2
    assert read(content, decimal=",", thousands=".").X[0, 0] == 1200


def test_a_wrong_thousands_option_cannot_swallow_a_decimal_comma(read):
    with pytest.raises(ValueError, match="'3,5'"):
        read(COMMAS, thousands=",")


@pytest.mark.parametrize("cell", ["12 kg", "about 5", "#DIV/0!", "inf", "1e999", "<5", "1_0", "x"])
def test_one_stray_cell_does_not_turn_numbers_into_text(read, cell):
    with pytest.raises(ValueError, match=f"'mass'.*row 3 has '{re.escape(cell)}'"):
        read(CLEAN.replace("950", cell))


@pytest.mark.parametrize("form", ["${}", "{}%", "{} kg", "({})", "{}-", "EUR {}", "{} m2", "'{}"])
def test_a_column_of_dressed_numbers_is_not_taken_for_text(read, form):
    content = with_column("size", [form.format(n) for n in (1, 2, 1, 2, 1, 2)])
    with pytest.raises(ValueError, match="'size' looks like numbers"):
        read(content)
    assert len(read(content, categories="size").feature_names) == 2


@pytest.mark.parametrize(
    "labels",
    [
        ("1st", "2nd"),
        ("18-25", "26-40"),
        ("None", "Some"),
        ("A", "-"),
        ("<=50K", ">50K"),
        ("< 0 DM", "1 - 200 DM", "> 200 DM"),
        ("1. Male", "2. Female"),
        ("0", "1", "2", "3+"),
        ("< 1 year", "2 years", "3 years", "10+ years"),
        ("4G", "5G"),
        ("Cohort 2019", "Cohort 2020"),
        ("Lab-01", "Lab-02"),
        ("4", "f", "r"),
        ("6-MP", "control"),
        ("2", "3", "9", "10", "J", "Q", "K"),
    ],
)
def test_labels_that_only_resemble_numbers_or_gaps_are_labels(read, labels):
    data = read(with_column("group", [*labels] * 3))
    assert data.column_notes[0].features == tuple(f"group={one}" for one in sorted(labels)[1:])
    assert data.X[:, 0].sum() == 3


def test_missing_values_are_refused_dropped_or_filled_with_their_rows_named(read):
    content = "x,site,kind\n1,n,a\n\nNA,n,b\n3,,a\n8,s,\n7,s,b\n"
    with pytest.raises(ValueError, match=r"'x' \(1\).*rows 4, 5, 6.*missing="):
        read(content)
    dropped = read(content, missing="drop")
    assert (dropped.X.tolist(), dropped.dropped_rows) == ([[1, 0], [7, 1]], (4, 5, 6))
    assert "rows 4, 5, 6 (3 of 5)" in dropped.notes[0]
    filled = read(content, missing="fill")
    assert filled.X.tolist() == [[1, 1, 0], [3, 1, 0], [3, 0, 0], [7, 0, 1]]
    assert (filled.dropped_rows, filled.filled_rows) == ((6,), (4, 5))
    assert "'x' is a number, filled with its median, 3, in row 4." in str(filled)
    assert [note.missing for note in filled.column_notes] == [1, 1, 1]


def test_a_split_fills_gaps_from_its_training_rows_alone(read):
    def parts(x):
        content = table(y=np.arange(40) / 7, x=x, kind=["a", "b"] * 20)
        return read(content, missing="fill").select("x", "y").split(0.5, rng=1)

    x = np.random.default_rng(0).normal(size=40).round(3)
    x[::5] = np.nan
    train, held_out = parts(x)
    held = np.isin(np.arange(40), np.round(7 * held_out.column("y")))
    expected = np.where(np.isnan(x), np.nanmedian(x[~held]), x)
    assert_array_equal(train.column("x"), expected[~held])
    assert_array_equal(held_out.column("x"), expected[held])
    assert_array_equal(parts(np.where(held, x + 100, x))[0].X, train.X)
    inner, _ = train.split(0.5)
    gap = inner.filled["x"]
    assert set(inner.column("x")[gap]) == {np.median(inner.column("x")[~gap])}


def test_the_marks_for_missing_values_can_be_changed(read):
    assert read(CLEAN.replace("950", "-99 "), na_values=[-99], missing="drop").dropped_rows == (3,)
    for cell, mark in [("-999.00", -999), ("-999", -999.0), ("-9.99e2", "-999"), ("gone", "gone")]:
        assert read(CLEAN.replace("950", cell), na_values=mark, missing="drop").dropped_rows == (3,)
    assert read(COMMAS, na_values=[-4.25], missing="drop").dropped_rows == (3,)
    assert read(CLEAN, na_values={"length": [950, 5]}, missing="drop").dropped_rows == (4,)
    assert "NA" in read(CLEAN.replace("tea", "NA"), keep_default_na=False).t


def test_the_original_penguins_table():
    path = datasets.path("penguins")
    data = datasets.read_csv(path, "species", missing="drop")
    assert data.X.shape == (333, 8)
    assert data.measurements == (*datasets.penguins().feature_names, "year")
    measured = datasets.read_csv(path, "species", drop=["island", "sex", "year"], missing="drop")
    assert_array_equal(measured.X, datasets.penguins().X)
    assert measured.dropped_rows == (5, 273)


@pytest.mark.parametrize("name", ["challenger", "longley", "digits"])
def test_the_other_shipped_files_read_as_their_loaders_do(name):
    shipped = getattr(datasets, name)()
    data = datasets.read_csv(datasets.path(name), shipped.target_name)
    assert (data.feature_names, data.categorical) == (shipped.feature_names, shipped.categorical)
    assert_array_equal(data.t, shipped.t)


@pytest.mark.parametrize(
    "name, cells",
    [
        ("id", [7, 3, 90, 41]),
        ("PassengerId", [1, 2, 3, 4]),
        ("Fall", range(1, 31)),
        ("candidat", np.random.default_rng(0).permutation(range(1001, 1031))),
        ("code", ["0012", "4410", "0977", "3002"]),
        ("ticket", ["A/5 21171", "PC 17599", "113803", "373450", "330877", "17463"]),
        ("quand", ["3 mai 2024", "3 mai 2024", "4 août 2024", "4 août 2024"]),
        ("store_id", [1, 1, 2, 2]),
        ("", [0, 1, 2, 3]),
        ("Student no.", [512, 77, 301, 9]),
        ("who", ["s001", "s002", "s003", "s004"]),
        ("when", ["31.01.2024", "31.01.2024", "01.02.2024", "01.02.2024"]),
    ],
)
def test_identifiers_and_dates_are_left_out_with_a_note(read, name, cells):
    data = read(with_column(name, cells))
    assert data.feature_names == ("x",)
    assert data.column_notes[0].role == "left out" and "left out" in str(data)


@pytest.mark.parametrize(
    "name, cells",
    [
        ("Amount paid", [120, 45, 3000, 77, 610]),
        ("candidate", [4821, 1377, 9054, 2260, 7713]),
        ("hours", range(1, 11)),
        ("Jahr", range(1950, 2021)),
    ],
)
def test_other_different_whole_numbers_are_a_feature_with_a_note(read, name, cells):
    data = read(with_column(name, cells))
    assert data.column(name).tolist() == list(cells)
    assert "Every value is a different whole number" in data.column_notes[0].text


def test_a_run_is_used_if_asked_for_or_if_nothing_else_is_there(read):
    assert "week" in read(with_column("week", range(52)), numbers="Week").feature_names
    assert read(table(week=range(52), kind="ab" * 26)).feature_names == ("week",)


def class_list(seed, rows=25):
    rng = np.random.default_rng(seed)
    hours, mark = rng.uniform(0, 12, rows).round(1), rng.integers(30, 100, rows)
    frame = pd.DataFrame({"hours": hours, "mark": mark, "kind": rng.integers(2, size=rows)})
    return frame.set_axis([f"pupil {n}" for n in range(rows)])


@pytest.mark.parametrize(
    "summaries, digits",
    [
        ({"Average": "mean"}, 2),
        ({"Mittelwert": "mean"}, 1),
        ({"Moyenne": "mean"}, 12),
        ({"": "sum"}, 1),
        ({"合計": "sum"}, 0),
        ({"Total": "sum", "Mean": "mean", "Best": "max"}, 2),
    ],
)
def test_rows_of_totals_are_known_by_their_numbers(read, summaries, digits):
    frame = class_list(0)
    footer = frame.agg(list(summaries.values())).round(digits).set_axis(list(summaries))
    content = frame.to_csv() + footer.to_csv(header=False)
    with pytest.raises(ValueError, match=f"Row 27 holds the totals.*skipfooter={len(summaries)}"):
        read(content)
    assert_array_equal(read(content, skipfooter=len(summaries)).X, frame[["hours", "mark"]])
    assert len(read(content, skipfooter=0).t) == 25 + len(summaries)


def test_totals_under_the_header_are_known_too(read):
    frame = class_list(0)
    with pytest.raises(ValueError, match=r"Row 2 holds the totals.*skiprows=\[1\]"):
        read(pd.concat([frame.agg(["sum"]), frame]).to_csv())


@pytest.mark.parametrize("size", [3, 8])
@pytest.mark.parametrize("label", ["Subtotal", "Zwischensumme", ""])
def test_a_subtotal_in_the_middle_is_refused(read, label, size):
    frame = class_list(0)
    subtotal = frame[:size].agg(["sum"]).round(1).set_axis([label])
    content = pd.concat([frame[:size], subtotal, frame[size:]]).to_csv()
    with pytest.raises(ValueError, match=f"Row {size + 2} holds the totals.*other subtotals"):
        read(content)
    assert_array_equal(read(content, skiprows=[size + 1]).X, frame[["hours", "mark"]])


def test_a_row_of_middling_answers_or_of_zeros_is_not_taken_for_averages():
    rng = np.random.default_rng(0)
    for X, usual in [(rng.integers(1, 6, (60, 40)), 3), (rng.geometric(0.8, (60, 300)) - 1, 0)]:
        X[-1] = usual
        assert len(datasets.from_frame(pd.DataFrame(X), 0).t) == 60


def test_no_example_is_taken_for_totals():
    for seed in range(90):
        frame = class_list(seed, rows := 4 + seed % 30)
        for columns in (frame, frame // 10, frame[["mark", "kind"]]):
            assert len(datasets.from_frame(columns, "kind", numbers=list(columns)).t) == rows


def test_a_target_of_few_whole_numbers_is_classes_unless_told_otherwise(read):
    content = table(x=np.arange(6) / 7, kind=[1, 2, "2.0", 3, 1, 3])
    assert read(content).categorical and read(content).t.tolist() == [1, 2, 2, 3, 1, 3]
    assert not read(content, numbers="kind").categorical
    assert not read(CLEAN, "length").categorical


def test_letter_case_may_be_kept_and_never_matters_in_true_or_false(read):
    assert len(read(with_column("gene", ["Aa", "aa", "AA"] * 2), case="keep").feature_names) == 3
    assert read(with_column("ok", ["TRUE", "true", "False"])).column("ok=true").tolist() == [
        1,
        1,
        0,
    ]


@pytest.mark.parametrize(
    "content, options, message",
    [
        ("", {}, "empty"),
        (HEADER, {}, "no rows"),
        (CLEAN.replace("kind", "sort"), {}, "no column 'kind'.*'sort'"),
        (CLEAN.replace("site", "kind"), {}, "both called 'kind'"),
        (CLEAN.replace("3.5", "3,5"), {}, "row 2 has more cells"),
        (CLEAN.replace("2.5", "2,5"), {}, "row 5 has more cells"),
        (CLEAN.replace("south", '"south'), {}, "unclosed quote"),
        ("id,kind\n1,a\n2,b\n", {}, "No column is left"),
        (CLEAN, {"drop": "colour"}, "no column 'colour'"),
        (CLEAN, {"drop": "kind"}, "two different things"),
        (CLEAN, {"missing": "ignore"}, "missing must be"),
        (CLEAN, {"seperator": ";"}, "seperator"),
    ],
)
def test_faults_are_named(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_nrows_counts_examples_and_not_lines(read):
    data = read(CLEAN.replace(",", ":").replace("\n", "\n\n"), sep=":", nrows=3)
    assert data.column("mass").tolist() == [1200, 950, 1800]


@pytest.mark.parametrize("convert", [lambda frame: frame, pd.DataFrame.convert_dtypes])
@pytest.mark.parametrize("missing", ["drop", "fill"])
def test_a_frame_gives_what_its_file_gives(convert, missing):
    path = datasets.path("penguins")
    expected = datasets.read_csv(path, "species", missing=missing, drop="year")
    data = datasets.from_frame(convert(pd.read_csv(path)), "species", missing=missing, drop="year")
    assert_array_equal(data.X, expected.X)
    assert_array_equal(data.t, expected.t)
    assert (data.notes, data.column_notes) == (expected.notes, expected.column_notes)


def test_a_frame_keeps_every_digit_and_may_have_any_names_and_types():
    x = np.random.default_rng(0).normal(size=6) * 10.0 ** np.arange(-15, 15, 5)
    when = pd.date_range("2024-01-01", periods=6)
    frame = pd.DataFrame({0: x, 1: x > 0, 2: when, 3: pd.Categorical(list("aabbcc"))})
    data = datasets.from_frame(frame, 3, decimal=",")
    assert data.feature_names == ("0", "1=true")
    assert_array_equal(data.X, np.c_[x, x > 0])


def test_reading_needs_nothing_but_numpy():
    code = """
import sys
sys.modules.update(pandas=None, scipy=None, matplotlib=None, sympy=None)
from logitlab import datasets
print(datasets.read_csv(datasets.path("penguins"), "species", missing="fill").X.shape)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "(344, 9)\n"


def test_limits_are_refused(read, tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(20_000_001)
    with pytest.raises(ValueError, match="limit is 20,000,000"):
        datasets.read_csv(tmp_path / "big.csv", "kind")
    with pytest.raises(ValueError, match="limit of 2,000"):
        read("x," * 2000 + "kind\n")
    with pytest.raises(ValueError, match="limit of 20,000,000"):
        read("kind" + "".join(f",x{j}" for j in range(1999)) + "\na,1" * 10_001, sep=",")
    with pytest.raises(ValueError, match="101 different labels"):
        read(with_column("town", [f"town {n}" for n in range(101)] * 3))
    with pytest.raises(ValueError, match="no file"):
        datasets.read_csv(tmp_path / "absent.csv", "kind")

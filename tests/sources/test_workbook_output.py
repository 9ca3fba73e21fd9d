"""Results as an Excel workbook, read back with another library."""

from datetime import date, datetime

import openpyxl
import pytest

from sqlmine import Error


@pytest.fixture
def written(tmp_path):
    def sheet_of(result):
        result.write(path := tmp_path / "out.xlsx")
        return openpyxl.load_workbook(path).active

    return sheet_of


def test_rules_are_easy_to_read(db, written):
    baskets = [["tea", "jam", "nuts, salted"], ["tea"], ["bun"]]
    sheet = written(db.rules(baskets, min_count=1, consequent="tea", min_length=3))
    cells = {name.value: cell for name, cell in zip(*sheet.rows, strict=True)}
    assert cells["antecedent"].value == 'jam, "nuts, salted"'
    assert (cells["count"].value, cells["count"].number_format) == (1, "#,##0")
    assert cells["support"].value == pytest.approx(1 / 3)
    assert cells["support"].number_format == "0.00%"
    assert (sheet.freeze_panes, sheet["A1"].font.bold) == ("A2", True)


def test_measures_and_lone_items(db, written):
    query = "SELECT ['nuts, salted'] AS items, 0.5::DOUBLE AS baseline, 0.227::DOUBLE AS p_value"
    _, (items, baseline, p_value) = written(db.sql(query)).rows
    assert (items.value, baseline.number_format) == ("nuts, salted", "0.00%")
    assert p_value.number_format == "[<0.001]0.00E+00;0.000"


def test_text_stays_text(db, written):
    texts = ["=1+1", "{=A1}", "+1", "@x", "007", "http://a.example", "<r>a</r>", "<r><t>&</r>"]
    db.load({"=name": texts}, table="t")
    cells = [cell for (cell,) in written(db.sql("FROM t")).rows]
    assert [(cell.value, cell.data_type) for cell in cells] == [(t, "s") for t in ["=name", *texts]]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("123456789012345", 123456789012345),
        ("1234567890123456789", "1234567890123456789"),
        ("12.50", 12.5),
        ("12345678901234567.89", "12345678901234567.89"),
        ("'inf'::DOUBLE", "inf"),
        ("true", True),
        ("DATE '2024-01-31'", datetime(2024, 1, 31)),
        ("DATE '1850-01-31'", str(date(1850, 1, 31))),
        ("TIMESTAMP '2024-01-31 10:30:00'", datetime(2024, 1, 31, 10, 30)),
        ("{'a': [1]}", '{"a": [1]}'),
        ("NULL", None),
    ],
)
def test_what_excel_would_change_is_text(sql, expected, db, written):
    assert written(db.sql(f"SELECT {sql} AS v"))["A2"].value == expected


def test_no_rows_give_a_header(db, written):
    assert list(written(db.sql("SELECT 1 AS n WHERE false")).values) == [("n",)]


@pytest.mark.parametrize(
    ("query", "message"),
    [("FROM range(1048576)", "only 1,048,575 rows"), ("SELECT repeat('x', 40000)", "only 32,767")],
)
def test_what_does_not_fit_is_refused_and_the_old_file_kept(query, message, db, file):
    path = file("old", "out.xlsx")
    with pytest.raises(Error, match=message):
        db.sql(query).write(path)
    assert path.read_text() == "old"

"""Files as people save them give the clean file's table, or a message that says why not."""

import gzip
import json
import unicodedata
from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest

from sqlmine import Error

CLEAN = "id,item,price\n1,café,1.5\n1,whole milk,2.25\n2,café,10.5\n"
TABLE = [("id", "item", "price"), (1, "café", 1.5), (1, "whole milk", 2.25), (2, "café", 10.5)]
RECORDS = [dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]]
LONG = {"basket": "id", "item": "item"}
COUNTS = {"café": 2, "whole milk": 1}
MANY = 3000  # more rows than the reader looks at before it guesses


def each_value(form):
    lines = (",".join(map(form.format, line.split(","))) for line in CLEAN.splitlines())
    return "\n".join(lines)


SAVED_AS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "bom": "\ufeff" + CLEAN,
    "bom and quotes": "\ufeff" + each_value('"{}"'),
    "utf-16": CLEAN.encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.strip(),
    "quotes": each_value('"{}"'),
    "spaces": each_value("  {} "),
    "no-break spaces": each_value("\xa0{}\xa0"),
    "spaces around quotes": each_value('  "{}" '),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n"),
    "rows of commas": CLEAN.replace("\n", "\n,,\n"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": each_value('"{}"').replace(".", ","),
    "title": "Sales\n" + CLEAN,
    "padded title": "Sales,,\n,,\n" + CLEAN,
    "title with a comma": "Sales, January\n" + CLEAN,
    "title as wide as the table": "Sales, January, north\n\n" + CLEAN,
    "title wider than the table": "Sales, January, north, all shops\n" + CLEAN,
    "excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "joined files": CLEAN.replace("2,café", "id,item,price\n2,café"),
}


@pytest.mark.parametrize("style", SAVED_AS)
def test_gives_the_clean_result(style, file, loaded, counts):
    path = file(SAVED_AS[style])
    assert loaded(path) == TABLE
    assert counts(path, basket="ID", item="Item") == COUNTS


@pytest.mark.parametrize("style", ["semicolons", "bom", "crlf", "quotes"])
def test_duckdb_reads_a_clean_file_itself(style, file, loaded, caplog):
    caplog.set_level("DEBUG", "sqlmine.sql")
    loaded(path := file(SAVED_AS[style]))
    assert caplog.text.count("read_csv(") == caplog.text.count(f"'{path}'") > 0


def test_a_clean_file_goes_straight_into_its_table(file, loaded, caplog):
    caplog.set_level("DEBUG", "sqlmine.sql")
    assert len(loaded(file(CLEAN + "3,tea,1.5\n" * MANY))) == len(TABLE) + MANY
    assert "_typed_" not in caplog.text
    assert "Loaded 3,003 rows" in caplog.text


def test_a_skipped_title_is_noted(file, loaded, caplog):
    loaded(file("Sales\n" + CLEAN))
    assert "Skipped 1 row above the header" in caplog.text


def test_the_jobs_columns_find_the_header(file, counts):
    assert counts(file("Sales,January\nid,item\nx,a\ny,a\n"), **LONG) == {"a": 2}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", CLEAN.replace(",", "\t")),
        ("a.CSV.gz", gzip.compress(CLEAN.encode(), mtime=0)),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", "\ufeff" + json.dumps(RECORDS)),
        ("a.jsonl", "\n".join(map(json.dumps, RECORDS))),
        ("a.jsonl.gz", gzip.compress("\r\n".join(map(json.dumps, RECORDS)).encode(), mtime=0)),
        ("a.parquet", pd.DataFrame(RECORDS).to_parquet()),
    ],
    ids=lambda value: value[:10] if value[:2] == "a." else "",
)
def test_formats(name, content, file, loaded):
    assert loaded(file(content, name)) == TABLE


def test_json_identifiers_stay_as_typed(file, counts):
    codes = ["007", 7, "NA", "01-02-03"]
    rows = [{"id": 1, "item": code} for code in codes]
    expected = dict.fromkeys(map(str, codes), 1)
    assert counts(file(json.dumps(rows), "long.json"), **LONG) == expected
    assert counts(file(json.dumps([{"all": codes}]), "lists.json"), item="all") == expected


def test_workbooks(tmp_path, loaded):
    book = openpyxl.Workbook()
    for row in [("Sales",), (), ("code", "n", "day"), ("007", 7, date(2024, 1, 2)), ("NA", 1.5)]:
        book.active.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert loaded(path) == [("code", "n", "day"), ("007", 7, date(2024, 1, 2)), ("NA", 1.5, None)]
    other = book.create_sheet("Other")
    for row in TABLE:
        other.append(row)
    book.save(path)
    with pytest.raises(Error, match=r'--sheet.*"Other"'):
        loaded(path)
    assert loaded(path, sheet="other") == TABLE


def test_globs(tmp_path, file, loaded):
    file("id,item\n1,a\n", "1.csv")
    file("ITEM;id\nb;2\n", "2.csv")
    expected = [("id", "item"), (1, "a"), (2, "b")]
    assert loaded(str(tmp_path / "*.csv")) == expected
    for number, item in expected[1:]:
        pd.DataFrame({"id": [number], "item": [item]}).to_parquet(tmp_path / f"{item}.parquet")
    assert loaded(str(tmp_path / "*.parquet")) == expected
    file("id,other\n3,c\n", "3.csv")
    with pytest.raises(Error, match=r"3\.csv.*other"):
        loaded(str(tmp_path / "*.csv"))


@pytest.mark.parametrize("suffix", [".csv", ".json", ".parquet"])
@pytest.mark.parametrize("stem", ["a[1]", "a*", "a?", "a\\1", 'o\'x "é" {{x}}; %s', "a\udce9"])
def test_odd_paths(stem, suffix, file, loaded):
    content = {".csv": CLEAN, ".json": json.dumps(RECORDS)}.get(suffix)
    file("decoy\n1\n", f"a1{suffix}")
    assert loaded(file(content or pd.DataFrame(RECORDS).to_parquet(), stem + suffix)) == TABLE


@pytest.mark.parametrize("rows_before", [0, MANY])
def test_identifiers_stay_as_typed(rows_before, file, counts):
    path = file("id,item\n" + "1,7\n" * rows_before + "1,7\n01,7\n1,007\n#2,NA\n#2,7.0\n")
    assert counts(path, **LONG) == {"7": 2, "007": 1, "NA": 1, "7.0": 1}


@pytest.mark.parametrize(
    ("usual", "last", "expected"),
    [
        ("1", "NA", None),
        ("1.5", "n/a", None),
        ("1", "?", None),
        ("1", "1.5", 1.5),
        ("1", "007", "007"),
        ("1", "12345678901234567890", "12345678901234567890"),
        ("1.5", "1,234.5", 1234.5),
        ("1,5", "1.234,5", 1234.5),
        ("1.5", "1_0", "1_0"),
        ("1.5", "\xa02.5", 2.5),
        ("1.5", "0.0", 0),
        ("1.5", "1e-400", "1e-400"),
        ("1.5", "12345678901234567.89", "12345678901234567.89"),
        ("", "word", "word"),
        ("yes", "no", "no"),
        ("x", '  "y"', "y"),
        ("2024-01-31", "2024-02-01 10:30", datetime(2024, 2, 1, 10, 30)),
        ("2024-01-31", "2024-02-31", "2024-02-31"),
        ("31.01.2024", "01.02.2024", date(2024, 2, 1)),
        ("1/31/2024", "1/2/2024", date(2024, 1, 2)),
        ("31/1/2024", "1/31/2024", "1/31/2024"),
        ("1/2/2024", "3/4/2024", "3/4/2024"),
    ],
)
@pytest.mark.parametrize("rows_before", [2, MANY])
def test_the_last_value_counts(usual, last, expected, rows_before, file, loaded):
    table = loaded(file("k;v\n" + f"a;{usual}\n" * rows_before + f"b;{last}\n"))
    assert len(table) == rows_before + 2
    assert table[-1] == ("b", expected)


def test_thousands_beside_dates(file, loaded):
    table = loaded(file('n,day\n"1,234.5",2024-01-31\n1.5,2024-02-01\n'))
    assert table[1:] == [(1234.5, date(2024, 1, 31)), (1.5, date(2024, 2, 1))]


@pytest.mark.parametrize("footer", ["Total,,14.25", ",Grand total,14.25", "Exported by the till"])
def test_a_footer_must_be_settled(footer, file, loaded):
    path = file(f"{CLEAN}{footer}\n")
    with pytest.raises(Error, match=f"(?s)last row.*{footer}.*--skip-footer 1"):
        loaded(path)
    assert loaded(path, skip_footer=1) == TABLE
    assert len(loaded(path, skip_footer=0)) == len(TABLE) + 1


def test_thousands_or_a_fraction(file, loaded, counts, caplog):
    path = file("k;v\na;5\nb;1,234\n")
    with pytest.raises(Error, match=r'"v" holds "1,234" in row 2.*--decimal'):
        counts(path, layout="attributes")
    assert loaded(path)[-1] == ("b", "1,234")
    assert "--decimal" in caplog.text
    assert loaded(path, decimal=",")[-1] == ("b", 1.234)
    assert loaded(path, decimal=".")[-1] == ("b", 1234)


def test_one_column_shows_the_decimal_mark_of_the_others(file, loaded):
    assert loaded(file("a;b;c\n2,5;1,234;1.234\n"))[1] == (2.5, 1.234, "1.234")


def test_a_word_among_numbers(file, counts):
    path = file("k,v\n" + "a,1\n" * MANY + "b,twelve\n")
    with pytest.raises(Error, match=r'"v" holds "twelve" in row 3,001.*--category'):
        counts(path, layout="attributes")
    with pytest.raises(Error, match="twelve"):
        counts(file("id,item,v\n1,a,1\n1,b,2\n2,a,twelve\n", "b.csv"), where="v > 1", **LONG)
    assert counts(path, layout="attributes", categories=["v"])["v=twelve"] == 1


@pytest.mark.parametrize("rows_before", [0, MANY])
def test_another_encoding(rows_before, file, counts):
    path = file(("id,item\n" + "1,tea\n" * rows_before + "2,café\n").encode("cp1252"))
    with pytest.raises(Error, match=r"not UTF-8.*caf.*--encoding"):
        counts(path, **LONG)
    assert counts(path, encoding="cp1252", **LONG)["café"] == 1


def test_items_that_differ_in_case(file, counts, caplog):
    path = file("id,item\n1,Milk\n2,milk\n3,milk\n")
    assert counts(path, **LONG) == {"milk": 2, "Milk": 1}
    assert "--ignore-case" in caplog.text
    assert list(counts(path, ignore_case=True, **LONG).values()) == [3]


def test_a_short_row_is_kept_and_noted(file, loaded, caplog):
    table = loaded(file(CLEAN + "3,tea\n4,jam,2\n"))
    assert table == [*TABLE, (3, "tea", None), (4, "jam", 2)]
    assert "1 row of fewer than 3 values, the first on line 5" in caplog.text


@pytest.mark.parametrize("rows_before", [0, MANY])
@pytest.mark.parametrize(
    ("row", "cause"), [("3,tea, green,2", "4 values"), ('3,"tea,2\n4,jam,1', "quote")]
)
def test_a_broken_row_is_refused_with_its_line(row, cause, rows_before, file, loaded):
    with pytest.raises(Error, match=f"line {5 + rows_before}: .*{cause}"):
        loaded(file(CLEAN + "1,a,1\n" * rows_before + row + "\n"))


def test_one_stray_comma_makes_no_title_of_the_rows_above(file, db):
    with pytest.raises(Error, match="line 3: 2 values"):
        db.itemsets(file("name\na\nb, c\nd\ne\n"), layout="attributes")


@pytest.mark.parametrize("options", [{"encoding": "rot13"}, {"delimiter": ";;"}, {"sheet": "a"}])
def test_a_bad_option_is_named(options, file, loaded):
    with pytest.raises(Error, match=f"--{next(iter(options))}"):
        loaded(file(CLEAN), **options)


def test_unnamed_and_repeated_columns(file, loaded):
    table = loaded(file(",a,A,b,\n1,2,3,4,5\n"))
    assert table == [("column1", "a", "A_1", "b", "column5"), (1, 2, 3, 4, 5)]


def test_options_for_the_header(file, loaded):
    path = file("junk,junk\n1 a\n2 b\n")
    table = loaded(path, skip=1, no_header=True, delimiter="space")
    assert table == [("column1", "column2"), (1, "a"), (2, "b")]


@pytest.mark.parametrize(
    ("name", "content", "options", "expected"),
    [
        ("a.csv", "a,b\n\na\n#c, a ,b\n", {}, {"a": 3, "b": 2, "#c": 1}),
        ("a.csv", "a\na,b\na,b\na,b\n", {}, {"a": 4, "b": 3}),
        ("a.csv", "x,y\n" * 4 + "x\nz\n", {}, {"x": 5, "y": 4, "z": 1}),
        ("a.csv", "a,b,c\nd\ne,a\n", {}, dict.fromkeys("bcde", 1) | {"a": 2}),
        ("a.csv", "a,b,\na,,\nb,,\n", {"layout": "lines"}, {"a": 2, "b": 2}),
        ("a.dat", "1 2 \r\n1  3\r\n", {}, {1: 2, 2: 1, 3: 1}),
        ("a.basket", '"a,b",007\n7,007\n', {}, {"007": 2, "7": 1, "a,b": 1}),
    ],
)
def test_a_basket_a_line(name, content, options, expected, file, counts):
    assert counts(file(content, name), **options) == expected


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.json", "a.parquet", "a.xlsx"])
@pytest.mark.parametrize(
    "content", [b"", b"\x00\x01\xff junk", gzip.compress(b"a,b\n" * 99, mtime=0)[:-9]]
)
def test_an_unreadable_file_is_named(name, content, file, loaded):
    with pytest.raises(Error, match=name):
        loaded(file(content, name))


@pytest.mark.parametrize("rows_before", [1, 5000])
def test_a_long_value_is_read_whole_up_to_a_limit(rows_before, file, loaded):
    def ending_in(value):
        return file("id,note\n" + "1,short\n" * rows_before + f"2,{value}\n")

    assert loaded(ending_in("x" * 3_000_000))[-1] == (2, "x" * 3_000_000)
    with pytest.raises(Error, match="line of more than 16,000,000 characters"):
        loaded(ending_in("x" * 17_000_000))

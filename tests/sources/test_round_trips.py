"""What sqlmine writes or loads reads back unchanged."""

import csv
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sqlmine import Error

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
AWKWARD = ["+44 20 7946", "@ann", "-", "=1+1", "'tis", "'", "'=a", "''-", "'-5", "\tx", "-2+3"]

# Text that CSV, having no types, can tell from numbers, gaps and padding.
words = st.builds(
    "{}x{}y".format, st.text("'=+-@", max_size=3), st.text("aé7 ,;\"'\\\n[]", max_size=4)
)
wholes = st.integers(-(10**17), 10**17)
doubles = st.floats(allow_nan=False, allow_infinity=False)
huge = st.integers(10**22, 10**37)
moments = st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1))
lists = [st.lists(kind, min_size=1, max_size=3) for kind in (words, wholes, doubles)]

IN_CSV = [words, wholes, doubles, st.dates(date(1900, 1, 1)), moments, *lists]
IN_JSON = [
    *IN_CSV,
    st.booleans(),
    huge,
    st.lists(huge, max_size=2),
    st.sampled_from(["3:16", "epoch", "007", "1.10", " a ", "", "NA"]),
    st.fixed_dictionaries({"n": huge, "HUGEINT": words}),
]
IN_TABLES = [*IN_JSON, st.decimals(-(10**25), 10**25, places=6), st.binary(max_size=3), st.times()]
KINDS = {"csv": IN_CSV, "json": IN_JSON, "parquet": IN_TABLES, "table": IN_TABLES}


@st.composite
def tables(draw, kinds):
    chosen = draw(st.lists(st.sampled_from(kinds), min_size=1, max_size=4))
    starts = st.sampled_from(["", "=", "'", "'+", "-", "é "])
    columns = {f"{draw(starts)}c{i}": st.none() | kind for i, kind in enumerate(chosen)}
    row = st.fixed_dictionaries({"key": st.integers(0, 9), **columns})
    return draw(st.lists(row, min_size=1, max_size=5))


def as_arrays(rows):
    return {name: np.fromiter((row[name] for row in rows), object) for name in sorted(rows[0])}


@pytest.mark.parametrize("format", KINDS)
@given(data=st.data())
def test_any_values_come_back(format, data, db, tmp_path):
    rows = data.draw(tables(KINDS[format]))
    db.load(as_arrays(rows), table="first", replace=True)
    source = "first"
    if format != "table":
        db.sql("FROM first").write(source := tmp_path / f"rows.{format}")
    db.load(source, table="second", replace=True)
    assert db.sql("FROM second").rows() == rows


def test_our_csv_is_safe_and_reads_back(db, tmp_path, loaded, counts):
    db.load(as_arrays([{"=k": 1, "'@v": text} for text in AWKWARD]), table="t")
    db.sql("FROM t").write(path := tmp_path / "out.csv")
    with path.open(newline="") as file:
        assert not [v for row in csv.reader(file) for v in row if v.startswith(FORMULA_STARTS)]
    assert loaded(path) == [("'@v", "=k"), *((text, 1) for text in AWKWARD)]
    assert counts(path, basket="=k", item="'@v") == dict.fromkeys(AWKWARD, 1)


def test_a_model_agrees_with_its_written_predictions(db, tmp_path):
    db.sql("CREATE TABLE t AS SELECT x, if(x < 3, '-', '+') AS y FROM range(6) r(x)")
    model = db.fit("knn", "t", label="y", k=1)
    model.predict("t").write(path := tmp_path / "predicted.csv")
    assert model.evaluate(path).accuracy == model.evaluate("t").accuracy == 1


def test_other_peoples_brackets_stay_text(file, loaded):
    path = file('a;b;c\n[draft];[1, 2];[1]\n[x];[3];["1"]\n')
    assert loaded(path)[1:] == [("[draft]", "[1, 2]", "[1]"), ("[x]", "[3]", '["1"]')]


def test_huge_integers_are_exact_in_parquet(db, tmp_path):
    n = 10**37 + 1
    query = f"SELECT {n} AS a, [{n}::UHUGEINT] AS b, MAP {{'k': {{'HUGEINT': {n}}}}} AS c"
    db.sql(query).write(path := tmp_path / "a.parquet")
    assert pq.read_table(path).to_pylist() == [{"a": n, "b": [n], "c": [("k", {"HUGEINT": n})]}]


@pytest.mark.parametrize("value", [str(2**127 - 1), f"[{2**127 - 1}]", "INTERVAL 1 MICROSECOND"])
def test_what_parquet_cannot_hold_is_refused(value, db, tmp_path):
    with pytest.raises(Error, match=r'"odd" holds .* Parquet cannot keep'):
        db.sql(f"SELECT {value} AS odd").write(tmp_path / "a.parquet")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["item", "Basket", "order_id", "SKU", "StockCode", "version"])
@pytest.mark.parametrize("rows_before", [0, 3000])
def test_load_keeps_identifiers_apart(name, rows_before, file, loaded):
    rows = "2.5,1\n" * rows_before + "1.10,1.10\n1.1,1.1\n1E5,2\n"
    table = loaded(file(f"{name},price_per_item\n{rows}"))
    assert table[-3:] == [("1.10", 1.1), ("1.1", 1.1), ("1E5", 2)]


def test_load_leaves_identifiers_as_numbers_if_none_changes(file, loaded):
    assert loaded(file("customer_id,item\n17850.0,7\n,8\n"))[1:] == [(17850, 7), (None, 8)]


def test_load_keeps_items_that_look_like_gaps(file, loaded):
    assert loaded(file("basket,item\n1,7\n1,NA\n"))[1:] == [(1, "7"), (1, "NA")]


def test_load_says_when_spellings_became_one_number(file, loaded, caplog):
    loaded(file("a;b\n1,50;1,10\n2,50;1,1\n"))
    assert '"b" holds "1,1" and "1,10"' in caplog.text
    assert '"a"' not in caplog.text


@pytest.mark.parametrize("long", ["12345678901234567.89", "9007199254740993"])
def test_load_rounds_no_long_amount(long, file, loaded, caplog):
    table = loaded(file(f"a,b\n1.50,1.50\n{long},100000000000000.50\n"))
    assert table[1:] == [("1.50", 1.5), (long, Decimal("100000000000000.5"))]
    assert f'"a" holds "{long}" in row 2' in caplog.text

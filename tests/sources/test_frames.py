"""Python objects as sources."""

import subprocess
import sys
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sqlmine
from sqlmine import Error

COLUMNS = {"id": [1, 1, 2, 3], "item": ["a", "007", "a", None]}


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        lambda columns: pd.DataFrame(columns, dtype="category"),
        lambda columns: pd.DataFrame(columns).convert_dtypes(),
        pl.DataFrame,
        pl.LazyFrame,
        pa.table,
        lambda columns: pa.table(columns).to_reader(),
        lambda columns: duckdb.connect().from_arrow(pa.table(columns)),
    ],
    ids=["pandas", "category", "nullable", "polars", "lazy", "arrow", "stream", "relation"],
)
def test_frames(make, counts):
    assert counts(make(COLUMNS), basket="id", item="item") == {"a": 2, "007": 1}


def test_a_result_is_a_source(db, counts):
    result = db.sql("SELECT 1 AS id, unnest(['a', 'b']) AS item")
    assert counts(result, basket="id", item="item") == {"a": 1, "b": 1}
    assert counts(result.relation, basket="id", item="item") == {"a": 1, "b": 1}


@pytest.mark.parametrize(
    ("baskets", "expected"),
    [
        ([["a", "b", "a"], ("a",), set()], {"a": 2, "b": 1}),
        ([[1, 2**40], [1, None]], {1: 2, 2**40: 1}),
        ([[7, "007", float("nan"), pd.NA]], {"7": 1, "007": 1}),
        ([[]] * 3000 + [["a"]], {"a": 1}),
        ([[1]] * 3000 + [[2**40]] + [[1]] * 3000, {1: 6000, 2**40: 1}),
    ],
)
def test_lists_of_baskets(baskets, expected, counts):
    assert counts(baskets) == expected


@pytest.mark.parametrize("source", [42, None, ["milk", "eggs"], [], object(), {"a": 1}])
def test_what_is_no_source(source, counts):
    with pytest.raises(Error):
        counts(source)


def with_one_odd(usual, odd):
    return np.fromiter((odd if row == 1234 else usual for row in range(5000)), object)


@pytest.mark.parametrize("make", [pd.DataFrame, dict])
@pytest.mark.parametrize(
    ("usual", "odd", "expected"),
    [
        (7, "007", ["7", "007"]),
        (Decimal("1.5"), Decimal("1.549"), None),
        (1.5, Decimal("1.549"), [1.5, 1.549]),
        (1.5, Decimal("0.12345678901234567891"), None),
        (7, 4006381333931, None),
        (7, 2**63, None),
        (7, 1.5, None),
        (0.5, 2**53 + 1, None),
        (7, 10**40, ["7", str(10**40)]),
        (7, pd.NA, [7, None]),
        (True, 2, ["True", "2"]),
        (
            date(2024, 1, 1),
            datetime(2024, 1, 1, 3),
            [datetime(2024, 1, 1), datetime(2024, 1, 1, 3)],
        ),
        (None, datetime(2024, 1, 1, tzinfo=UTC), None),
        (timedelta(days=-1, seconds=1), timedelta(microseconds=1), None),
        ([7], ["007"], [["7"], ["007"]]),
        ([], [2**40], None),
        (np.array([1]), np.array([1.5]), [[1], [1.5]]),
        ({"a": 1}, {"a": 1.5}, None),
        ({"a": 1}, {"b": 2}, None),
    ],
)
def test_every_object_counts(make, usual, odd, expected, loaded):
    table = loaded(make({"v": with_one_odd(usual, odd)}))
    assert [table[1][0], table[1235][0]] == (expected or [usual, odd])


def test_categories_of_objects(loaded):
    frame = pd.DataFrame({"v": pd.Categorical(with_one_odd(7, "007"))})
    assert set(loaded(frame)[1:]) == {("7",), ("007",)}


def test_the_callers_frame_and_settings_are_left_alone():
    frame = pd.DataFrame({"basket": 1, "item": with_one_odd(7, "007")})
    with duckdb.connect() as connection, sqlmine.connect(connection) as db:
        before = connection.sql("FROM duckdb_settings()").fetchall()
        assert len(db.itemsets(frame, min_count=1, max_length=1)) == 2
        assert connection.sql("FROM duckdb_settings()").fetchall() == before
    assert frame["item"][0] == 7


def test_a_column_that_cannot_be_kept_is_refused_if_it_is_used(loaded, counts):
    frame = pd.DataFrame({"basket": 1, "item": "tea", "odd": with_one_odd(7, [7])})
    assert counts(frame) == {"tea": 1}
    with pytest.raises(Error, match='"odd" mixes lists'):
        loaded(frame)


def test_where_sees_a_column_of_objects(counts):
    frame = pd.DataFrame({"basket": range(5000), "item": "tea", "n": with_one_odd(1, 1.25)})
    assert counts(frame, where="n > 1") == {"tea": 1}


@pytest.mark.parametrize("kind", ["pandas", "polars", "arrow", "dict", "csv", "parquet"])
def test_columns_that_differ_in_case_are_matched_by_name(kind, db, tmp_path):
    columns = {"t": [0.0, 1, 9, 8], "T": [9.0, 8, 0, 1], "y": ["a", "a", "b", "b"]}

    def source(*names):
        table, path = pa.table({n: columns[n] for n in names}), tmp_path / f"{names[0]}_.{kind}"
        if kind == "csv":
            table.to_pandas().to_csv(path, index=False)
        elif kind == "parquet":
            pq.write_table(table, path)
        arrays = {name: np.array(columns[name]) for name in names}
        frames = {"pandas": table.to_pandas(), "polars": pl.DataFrame(table), "arrow": table}
        return (frames | {"dict": arrays}).get(kind, path)

    for first, second in ["tT", "Tt"]:
        model = db.fit("knn", source(first, second, "y"), label="y", k=1)
        assert [row["predicted"] for row in model.predict(source(second, first))] == columns["y"]
    assert (
        len(db.itemsets(source("t", "T", "y"), basket="y", item="t", where="t::INT > 8", top=9))
        == 1
    )
    with pytest.raises(Error, match='"T", "t" differ only in case'):
        db.itemsets(source("t", "T"), basket="t", item="y", where="T > 1")


def test_three_columns_that_differ_in_case_are_matched_by_name(db):
    frame = pd.DataFrame({"ab": [0, 0], "Ab": [0, 9], "AB": [9, 0], "y": ["p", "q"]})
    model = db.fit("knn", frame, label="y", k=1)
    assert [row["predicted"] for row in model.predict(frame[["AB", "Ab", "ab"]])] == ["p", "q"]


def test_lists_of_baskets_and_relations_need_no_data_frame_library():
    script = """
import sys

class Absent:
    def find_spec(self, name, *_):
        if name in ("pandas", "polars", "pyarrow"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Absent())
import duckdb, sqlmine

for a, b in ["ab", (1, 2)]:
    print([r["items"] for r in sqlmine.connect().itemsets([[a, b], [a], []], min_count=2)])
relation = duckdb.sql("SELECT 1 AS basket, 5 AS item")
print([r["items"] for r in sqlmine.connect().itemsets(relation, min_count=1)])
"""
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=root)
    assert done.stdout.split() == ["[['a']]", "[[1]]", "[[5]]"], done.stderr


@pytest.mark.parametrize(
    ("source", "rows"),
    [
        ({"x": 1.5, "y": "a"}, [(1.5, "a")]),
        ({"x": np.float32(2), "y": None}, [(2.0, None)]),
        ({"x": [1, 2.5], "y": "a"}, [([1, 2.5], "a")]),
        ({"x": np.array([1.0, 2.5]), "y": True}, [([1, 2.5], True)]),
        ([{"x": 1}, {"y": "a", "x": 2.5}], [(1, None), (2.5, "a")]),
        ([{"x": [1, 2], "y": (3, 4)}], [([1, 2], [3, 4])]),
        ({"x": [1, 2], "y": ("a", "b")}, [(1, "a"), (2, "b")]),
        ({"x": np.eye(2), "y": pd.Series(["a", "b"])}, [([1, 0], "a"), ([0, 1], "b")]),
    ],
)
def test_dicts_are_rows_or_columns(source, rows, loaded):
    assert loaded(source) == [("x", "y"), *rows]


def test_columns_of_different_lengths_are_refused(loaded):
    with pytest.raises(Error, match='"y" has 1 value, but "x" has 2'):
        loaded({"x": [1, 2], "y": [1]})


@pytest.mark.parametrize(
    "kind", ["pandas", "arrays", "polars", "polars array", "arrow", "parquet", "json"]
)
def test_a_column_of_lists_of_numbers_stays_one(kind, loaded, tmp_path):
    vectors = [[1.0, 2.0], [0.5, -3.0], None]
    table = pa.table({"v": vectors})
    pq.write_table(table, tmp_path / "v.parquet")
    (tmp_path / "v.json").write_text('[{"v": [1, 2]}, {"v": [0.5, -3]}, {"v": null}]')
    source = {
        "pandas": pd.DataFrame({"v": vectors}),
        "arrays": table.to_pandas(),
        "polars": pl.DataFrame(table),
        "polars array": pl.DataFrame(table).cast({"v": pl.Array(pl.Float32, 2)}),
        "arrow": table,
    }.get(kind, tmp_path / f"v.{kind}")
    assert [row and list(row) for (row,) in loaded(source)[1:]] == vectors

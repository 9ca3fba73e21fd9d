"""Python objects as sources."""

import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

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
        ([[7, "007", float("nan")]], {"7": 1, "007": 1}),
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

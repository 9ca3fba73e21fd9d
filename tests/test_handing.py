"""Values reach Python and data frames unchanged, and come back from them."""

from datetime import date, timedelta
from decimal import Decimal

import pandas
import polars
import pyarrow
import pytest

import sqlmine

FETCHERS = {
    "rows": lambda result: result.rows()[0]["v"],
    "pandas": lambda result: result.to_pandas()["v"].tolist()[0],
    "arrow": lambda result: result.to_arrow()["v"].to_pylist()[0],
    "polars": lambda result: result.to_polars()["v"].to_list()[0],
}


@pytest.mark.parametrize("fetch", FETCHERS.values(), ids=FETCHERS)
@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("'infinity'::DATE", "infinity"),
        ("['-infinity'::TIMESTAMP]", "[-infinity]"),
        ("'101'::BIT", "101"),
        ("9007199254740993::HUGEINT", "9007199254740993"),
        (f"{2**127 - 1}::HUGEINT", str(2**127 - 1)),
        ("12345678901234567.89::DECIMAL(30, 2)", "12345678901234567.89"),
        ("'12:00:00+02'::TIMETZ", "12:00:00+02"),
    ],
)
def test_a_value_is_kept(db, fetch, value, text):
    assert str(fetch(db.sql(f"SELECT {value} AS v"))).removesuffix(":00") == text


def test_the_items_of_rules_are_kept(db):
    source = "SELECT 1 AS basket, unnest(['infinity'::DATE, '2024-01-01']) AS item"

    found = db.rules(source, min_count=1).to_arrow()

    assert sorted(found["antecedent"].to_pylist()) == ["[2024-01-01]", "[infinity]"]


@pytest.mark.parametrize(("kind", "name"), [("VARCHAR", "a.csv"), ("HUGEINT", "a.parquet")])
def test_a_query_runs_once_for_a_file(db, tmp_path, kind, name):
    result = db.sql(f"SELECT range::{kind} AS n FROM range(3)")
    db.engine.show_sql = (statements := []).append

    result.write(tmp_path / name)

    assert sum("range(3)" in statement for statement in statements) == 1


def test_ordinary_values_keep_their_types(db):
    result = db.sql("SELECT 5::HUGEINT AS n, 0.1::DECIMAL(38, 20) AS x, DATE '9999-12-31' AS day")
    assert result.rows() == [{"n": 5, "x": Decimal("0.1"), "day": date.max}]
    assert result.to_pandas().dtypes.tolist()[:2] == [float, float]


@pytest.mark.parametrize("name", ["rows", "pandas", "polars"])
def test_a_month_is_not_thirty_days(db, name):
    assert FETCHERS[name](db.sql("SELECT INTERVAL 1 MONTH AS v")) == "1 month"
    assert FETCHERS[name](db.sql("SELECT INTERVAL 30 DAY AS v")) == timedelta(30)


def test_columns_of_one_name_are_told_apart(db):
    result = db.sql("SELECT 1 AS a, 2 AS a")
    assert (result.columns, result.rows()) == (["a", "a_1"], [{"a": 1, "a_1": 2}])


def loaded(db, source):
    db.load(source, table="t")
    return db.sql("FROM t").rows()


def test_a_list_with_a_null_comes_back_from_pandas(db):
    assert loaded(db, db.sql("SELECT [1, NULL] AS v").to_pandas()) == [{"v": [1, None]}]


def test_pandas_own_types_are_read(db):
    frame = pandas.DataFrame(
        {
            "basket": [1],
            "item": ["tea"],
            "month": pandas.period_range("2024-01", periods=1, freq="M"),
            "span": pandas.interval_range(0, 1),
            "bin": pandas.cut([1], [0, 2]),
            "rare": pandas.arrays.SparseArray([3]),
        }
    )
    assert len(db.itemsets(frame, basket="basket", item="item", min_count=1)) == 1
    others = {"month": "2024-01", "span": "(0, 1]", "bin": "(0, 2]", "rare": 3}
    assert loaded(db, frame) == [{"basket": 1, "item": "tea", **others}]


def test_a_named_index_is_a_column(db):
    frame = pandas.DataFrame({"b": [7], "i": ["tea"]}).set_index("b")
    assert loaded(db, frame) == [{"b": 7, "i": "tea"}]
    assert len(db.itemsets(frame, basket="b", item="i", min_count=1)) == 1


@pytest.mark.parametrize("dtype", ["timedelta64[ns]", object])
def test_nanoseconds_of_a_duration_are_not_dropped(db, dtype):
    frame = pandas.DataFrame({"wait": pandas.Series([pandas.Timedelta(1500)], dtype=dtype)})
    with pytest.raises(sqlmine.Error, match='"wait" has durations'):
        loaded(db, frame)


@pytest.mark.parametrize("make", [pyarrow.table, polars.DataFrame])
def test_nanoseconds_in_arrow_are_not_dropped(db, make):
    def frame(nanoseconds):
        return make(pyarrow.table({"wait": pyarrow.array([nanoseconds], pyarrow.duration("ns"))}))

    with pytest.raises(sqlmine.Error, match='"wait" has durations'):
        loaded(db, frame(1500))
    assert loaded(db, frame(2000)) == [{"wait": timedelta(microseconds=2)}]


@pytest.mark.parametrize("rows_before", [1, 3000])
@pytest.mark.parametrize("number", ["1e400", "-1e-400"])
def test_a_number_out_of_range_stays_text(db, tmp_path, number, rows_before):
    (path := tmp_path / "x.csv").write_text("x\n" + "0.0e5\n" * rows_before + number)
    assert loaded(db, path)[-1] == {"x": number}


@pytest.mark.parametrize("options", [{}, {"skip_footer": 1}])
@pytest.mark.parametrize("values", [["a\r\nb", "c\rd", "e\nf"], ["a b,c", "d;e"], ["a|b", "c"]])
def test_our_own_csv_comes_back(db, tmp_path, values, options):
    footer = ["end"] * len(options)
    db.load(pandas.DataFrame({"v": values + footer}), table="given")
    db.sql("FROM given").write(path := tmp_path / "x.csv")
    db.load(path, table="t", **options)
    assert [row["v"] for row in db.sql("FROM t")] == values


def test_none_is_refused_by_name(db):
    for call in (db.sql, db.show, db.sql("SELECT 1").write):
        with pytest.raises(sqlmine.Error, match="not NoneType"):
            call(None)


def test_a_result_can_be_printed_after_closing():
    with sqlmine.connect() as db:
        result = db.sql("SELECT 1")
    assert "closed" in repr(result)


def test_too_many_threads_are_refused():
    with pytest.raises(sqlmine.Error, match="--threads must be at most"):
        sqlmine.connect(threads=99_999_999_999)


def test_help_lists_a_methods_choices():
    assert "manhattan" in sqlmine.KNN.__doc__


def test_a_model_outlives_the_default_that_it_recorded(db):
    db.fit("knn", "SELECT range AS x, range % 2 AS y FROM range(6)", label="y", k=1, save="m")
    db.sql("UPDATE _sqlmine.results SET details = replace(details, '0.9', '0.5')")
    assert db.model("m").method.k == 1
    assert len(db.refresh("m"))

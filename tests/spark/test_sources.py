"""Each kind of source gives on Spark what it gives on DuckDB."""

import datetime
import decimal

import pandas as pd
import pytest

import sqlmine

LINES = pd.DataFrame({"o": [1, 1, 2, 2, 3], "p": ["007", "it's", "007", "\\${env:HOME}", "007"]})
SINGLES = {"basket": "o", "item": "p", "min_count": 1, "max_length": 1, "counting": "dense"}


def test_a_table_a_query_parquet_a_frame_and_a_local_file(on_spark, spark, tmp_path):
    LINES.to_parquet(tmp_path / "lines.parquet")
    LINES.to_csv(tmp_path / "lines.csv", index=False)
    on_spark.load(tmp_path / "lines.csv")
    sources = ["lines", "SELECT * FROM lines;", tmp_path / "lines.parquet", spark.table("lines")]

    for number, source in enumerate(sources):
        on_spark.load(source, table=f"copy_{number}", where="o > 1")
        rows = on_spark.sql(f"SELECT * FROM copy_{number} ORDER BY o, p").rows()
        assert rows == LINES[2:].to_dict("records")


def test_quotes_and_variables_in_items_stay_text(on_spark, db):
    options = SINGLES | {"exclude_items": ["it's", "\\${env:HOME}"]}
    assert on_spark.itemsets(LINES, **options).rows() == db.itemsets(LINES, **options).rows()


def test_attributes_are_named_as_on_duckdb(on_spark, db):
    table = pd.DataFrame(
        {
            "large": [n * 1e7 for n in range(24)],
            "odd": [1e-5, 5e-4, 0.0, -2.0, 1.5e100, 1e16, float("inf"), None] * 3,
            "day": [datetime.date(2020, 1, 1 + n) for n in range(24)],
            "price": [decimal.Decimal("1.50"), decimal.Decimal("20")] * 12,
            "written": ["0.5", " 1.5", "n/a"] * 8,
            "a `flag`": [True, False] * 12,
            "kind": pd.Categorical(["u", "v"] * 12),
        }
    )
    options = {"layout": "attributes", "min_count": 1, "max_length": 1}
    assert on_spark.itemsets(table, **options).rows() == db.itemsets(table, **options).rows()


def test_many_options_at_once_agree_with_duckdb(on_spark, db):
    lines = pd.DataFrame(
        [
            (shop, order, 1 + order % 3, item, f"name of {item.lower()}")
            for shop in ("east", None)
            for order in range(70)
            for step, item in enumerate("abcA", 2)
            if order % step
        ],
        columns=["shop", "o", "times", "p", "name"],
    )
    options = {
        "by": "shop",
        "basket_weight": "times",
        "item_name": "name",
        "ignore_case": True,
        "taxonomy": pd.DataFrame({"item": list("abc"), "group": list("ppq")}),
        "containing": ["c"],
        "significant": 0.9,
        "correction": "none",
        "non_redundant": True,
        "measures": "all",
    }
    found, expected = (
        each.rules(lines, **SINGLES | {"max_length": 3} | options).rows() for each in (on_spark, db)
    )
    assert expected
    assert found == [row | {"p_value": pytest.approx(row["p_value"])} for row in expected]


def test_bad_input_gets_one_plain_line(on_spark, tmp_path):
    on_spark.load(LINES, table="lines")
    for source, options, message in [
        ("line", {}, 'no table or file "line". Did you mean "lines"'),
        ("no such", {}, 'no table or file "no such"'),
        ("lines", {"where": "price > 1"}, "--where is not valid.*`price`"),
        ("lines", {"where": "p::INT > 1"}, "cannot be cast"),
        (tmp_path / "gone.parquet", {}, "does not exist"),
    ]:
        with pytest.raises(sqlmine.Error, match=message) as caught:
            on_spark.itemsets(source, **SINGLES, **options)
        assert "\n" not in str(caught.value)


def test_only_a_bounded_result_is_fetched(on_spark, monkeypatch):
    monkeypatch.setattr("sqlmine.engine.spark.MOST_ROWS_FETCHED", 5)
    result = on_spark.sql("SELECT id FROM range(6) ORDER BY id DESC")
    with pytest.raises(sqlmine.Error, match=r"At most 5 rows.*--save"):
        result.rows()
    assert result.limit(5).to_pandas()["id"].tolist() == [5, 4, 3, 2, 1]

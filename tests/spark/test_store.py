"""Saved results and tables in a Spark catalog, which has no transactions to lean on."""

import pandas as pd
import pytest

import sqlmine
from sqlmine.store import Contents


def contents(number, second_view="SELECT 0 AS n"):
    return Contents(
        "itemsets",
        {"options": {}},
        {"part": f"SELECT {number} AS n"},
        lambda parts: {"first": f"SELECT * FROM {parts['part']}", "second": second_view},
    )


def private_tables(spark):
    return {row.tableName for row in spark.sql("SHOW TABLES IN _sqlmine").collect()}


def test_saved_rules_serve_spark_sql_and_a_later_connection(on_spark, spark):
    baskets = [["a", "b"], ["a", "b"], ["a"], ["c"]]
    mined = on_spark.rules(baskets, min_count=2, save="shop").rows()

    confidences = spark.sql("SELECT confidence FROM shop_rules ORDER BY 1").collect()
    assert [row.confidence for row in confidences] == [2 / 3, 1]
    with sqlmine.connect(spark) as later:
        assert later.show("SHOP").rows() == mined
        assert [row["name"] for row in later.list()] == ["shop"]
        assert [row["item"] for row in later.recommend("shop", have=["b"])] == ["a"]
        later.drop("shop")
        assert later.list().rows() == []
        assert later.store.table_names() == []


def test_a_failed_save_keeps_the_earlier_result(on_spark, spark):
    on_spark.store.save("kept", contents(1))
    before = private_tables(spark)

    with pytest.raises(sqlmine.Error, match="missing"):
        on_spark.store.save("kept", contents(2, second_view="SELECT * FROM missing"))
    assert on_spark.sql("SELECT n FROM kept_first").rows() == [{"n": 1}]
    assert private_tables(spark) == before

    on_spark.store.save("KEPT", contents(3))
    assert on_spark.sql("SELECT n FROM kept_first").rows() == [{"n": 3}]
    assert len(private_tables(spark)) == len(before)

    on_spark.drop("kept")
    assert len(private_tables(spark)) == len(before) - 2


def test_a_users_view_is_neither_replaced_nor_dropped(on_spark):
    on_spark.store.save("mine", contents(1))
    on_spark.sql("CREATE OR REPLACE VIEW mine_first AS SELECT 7 AS n")

    with pytest.raises(sqlmine.Error, match="sqlmine did not make"):
        on_spark.store.save("mine", contents(2))
    on_spark.drop("mine")
    assert on_spark.sql("SELECT n FROM mine_first").rows() == [{"n": 7}]


def test_loading_appends_and_replaces_only_when_asked(on_spark):
    def values():
        return [row["n"] for row in on_spark.sql("SELECT n FROM t ORDER BY n")]

    on_spark.load(pd.DataFrame({"n": [1]}), table="t")
    on_spark.load("SELECT 2 AS n", table="t", append=True)
    for source, options, message in [
        ("SELECT 3 AS n", {}, "--replace"),
        ("SELECT 1.5 AS n", {"append": True}, "Cannot append"),
        ("SELECT raise_error('broken') || '' AS n", {"replace": True}, "broken"),
    ]:
        with pytest.raises(sqlmine.Error, match=message):
            on_spark.load(source, table="t", **options)
    assert values() == [1, 2]

    on_spark.load("SELECT explode(array(10, 20)) AS n", table="t", replace=True)
    assert values() == [10, 20]
    assert on_spark.store.table_names() == ["t"]


def test_refusals_come_before_the_work(on_spark, spark):
    with pytest.raises(sqlmine.Error, match="cannot be a name on Spark"):
        on_spark.rules("missing", save="my shop")
    with sqlmine.connect(spark, read_only=True) as reader:
        assert reader.sql("SHOW TABLES").rows() == []
        with pytest.raises(sqlmine.Error, match="read-only"):
            reader.sql("CREATE TABLE t AS SELECT 1 AS n")
        with pytest.raises(sqlmine.Error, match="read-only"):
            reader.rules("missing", save="shop")

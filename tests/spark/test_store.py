"""Saved results and tables in a Spark catalog, which has no transactions to lean on."""

import json
import signal

import pandas as pd
import pytest

import sqlmine
from sqlmine import signals
from sqlmine.engine import Relation
from sqlmine.store import Contents


def contents(number, second_view="SELECT 0 AS n"):
    return Contents(
        "itemsets",
        {"options": {}},
        {"part": Relation.of(f"SELECT {number} AS n")},
        lambda parts: {"first": parts["part"], "second": Relation.of(second_view)},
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
        assert [
            row["item"] for row in later.recommend("shop", have=["b"], no_bestsellers=True)
        ] == ["a"]
        later.drop("shop")
        assert later.list().rows() == []
        assert later.store.table_names() == []


def test_a_failed_save_keeps_the_earlier_result(on_spark, spark):
    on_spark.store.save("kept", contents(1), None)
    before = private_tables(spark)

    with pytest.raises(sqlmine.Error, match="missing"):
        on_spark.store.save("kept", contents(2, second_view="SELECT * FROM missing"), None)
    assert on_spark.sql("SELECT n FROM kept_first").rows() == [{"n": 1}]
    assert private_tables(spark) == before

    on_spark.store.save("KEPT", contents(3), None)
    assert on_spark.sql("SELECT n FROM kept_first").rows() == [{"n": 3}]
    assert len(private_tables(spark)) == len(before)

    on_spark.drop("kept")
    assert len(private_tables(spark)) == len(before) - 2


def test_a_users_view_is_neither_replaced_nor_dropped(on_spark):
    on_spark.store.save("mine", contents(1), None)
    on_spark.sql("CREATE OR REPLACE VIEW mine_first AS SELECT 7 AS n")

    with pytest.raises(sqlmine.Error, match="sqlmine did not make"):
        on_spark.store.save("mine", contents(2), None)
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


def test_no_spelling_of_a_table_hides_that_it_is_read(on_spark, spark, tmp_path):
    schema = spark.catalog.currentDatabase()
    for statement in [
        "CREATE TABLE t AS SELECT 1 AS n",
        "CREATE TABLE o AS SELECT 2 AS n, 3 AS t",
        "CREATE VIEW w AS SELECT * FROM t",
        "CREATE OR REPLACE TEMPORARY VIEW passing AS SELECT * FROM w",
        "CREATE FUNCTION largest() RETURNS INT RETURN (SELECT max(n) FROM t)",
    ]:
        on_spark.sql(statement)
    [file] = spark.table("t").inputFiles()
    for source, where in [
        (f"{schema}.T", None),
        ("SELECT o.n FROM o, t", None),
        ("SELECT largest() AS n", None),
        ("passing", None),
        ("o", "n > (SELECT max(n) FROM w)"),
        (spark.table("w").limit(0), None),
        (on_spark.sql("SELECT * FROM t"), None),
        (file, None),
    ]:
        with pytest.raises(sqlmine.Error, match="is an input"):
            on_spark.load(source, where=where, table=f"spark_catalog.{schema}.t", replace=True)
    assert on_spark.sql("SELECT * FROM t").rows() == [{"n": 1}]

    namesakes = "WITH t AS (SELECT t AS n FROM o) SELECT t.n FROM t"
    on_spark.load(namesakes, table=f"spark_catalog.{schema}.t", replace=True)
    assert on_spark.sql("SELECT * FROM t").rows() == [{"n": 3}]
    assert sorted(on_spark.store.table_names()) == ["o", "passing", "t", "w"]
    on_spark.sql("DROP VIEW passing")


def test_a_file_that_the_cluster_reads_is_not_written_over(on_spark, spark, tmp_path):
    pd.DataFrame({"o": [1], "p": ["a"]}).to_parquet(file := tmp_path / "a b.parquet")
    for source in (tmp_path, spark.read.parquet(str(file)), f"SELECT * FROM parquet.`{tmp_path}`"):
        found = on_spark.itemsets(source, basket="o", item="p", min_count=1, max_length=1)
        with pytest.raises(sqlmine.Error, match="is an input"):
            found.write(file)


def test_ctrl_c_at_a_commit_waits_until_the_change_is_known(on_spark):
    def interrupt(statement):
        if signals.is_committing.is_set():
            signal.raise_signal(signal.SIGINT)

    on_spark.engine.show_sql = interrupt
    token = signals.committed.set(committed := [])
    jobs = [
        lambda: on_spark.load("SELECT 1 AS n", table="t"),
        lambda: on_spark.load("SELECT 2 AS n", table="t", replace=True),
        lambda: on_spark.load("SELECT 3 AS n", table="t", append=True),
        lambda: on_spark.sql("INSERT INTO t VALUES (4)"),
        lambda: on_spark.store.save("kept", contents(1), None),
        lambda: on_spark.store.save("gone", contents(1), None),
        lambda: on_spark.drop("gone"),
    ]
    try:
        for job in jobs:
            with pytest.raises(KeyboardInterrupt):
                job()
    finally:
        signals.committed.reset(token)
    assert len(committed) == len(jobs)
    assert [row["n"] for row in on_spark.sql("SELECT n FROM t ORDER BY n")] == [2, 3, 4]
    assert sorted(on_spark.store.table_names()) == ["kept_first", "kept_second", "t"]


def test_an_entry_of_format_1_opens_beside_a_new_one(on_spark, spark):
    store = on_spark.store
    old = store.save("old", contents(1), None)
    details = {"settings": {"options": {"top": 3}}, "parts": [], "views": [], "macros": []}
    row = ["old", "itemsets", json.dumps(details), json.dumps({"tables": {}, "views": {}})]
    spark.sql(
        f"ALTER VIEW {store._entry(old)} AS SELECT * FROM "
        f"VALUES ({', '.join(map(on_spark.engine.text, row))}) AS e (name, kind, details, objects)"
    )
    spark.sql("CREATE OR REPLACE VIEW _sqlmine.format (version) AS VALUES (1)")

    store.save("new", contents(2), None)
    assert [(each.format, each.summary) for each in store.entries()] == [(2, ""), (1, "top=3")]
    assert spark.table("_sqlmine.format").first().version == 2

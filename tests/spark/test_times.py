"""A time with no zone stays as it is, even one that the clocks of Spark's zone skip."""

from datetime import datetime

import pandas as pd
import pytest

import sqlmine

SKIPPED, AFTER = datetime(2024, 3, 10, 2, 30), datetime(2024, 3, 10, 3, 30)
ROWS = pd.DataFrame({"at": [SKIPPED, SKIPPED, AFTER, AFTER], "x": [1, 2, 8, 9]})


@pytest.fixture(autouse=True)
def new_york(spark):
    spark.conf.set("spark.sql.session.timeZone", "America/New_York")
    yield
    spark.conf.unset("spark.sql.session.timeZone")


def test_as_a_value_in_a_table(on_spark, tmp_path):
    ROWS.to_csv(tmp_path / "rows.csv", index=False)
    on_spark.load(ROWS, table="t")
    on_spark.load(tmp_path / "rows.csv", table="t", append=True)
    stored = on_spark.sql("SELECT `at` FROM t ORDER BY x")
    assert [row["at"] for row in stored] == [SKIPPED] * 4 + [AFTER] * 4


def test_what_a_column_cannot_keep_is_refused(on_spark):
    on_spark.sql("CREATE TABLE zoned (`at` TIMESTAMP, x BIGINT)")
    with pytest.raises(sqlmine.Error, match="clocks skip 2024-03-10 02:30"):
        on_spark.load(ROWS, table="zoned", append=True)
    on_spark.load(ROWS[2:], table="zoned", append=True)
    assert [row["at"] for row in on_spark.sql("SELECT * FROM zoned")] == [AFTER] * 2
    fine = pd.DataFrame({"at": [pd.Timestamp("2024-01-01 00:00:00.000000001")]})
    with pytest.raises(sqlmine.Error, match='nanoseconds in column "at"'):
        on_spark.load(fine, table="fine")


@pytest.mark.parametrize(
    "options", [{"basket": "at", "item": "x"}, {"basket": "x", "item": "at", "by": "at"}]
)
def test_as_a_key_an_item_and_a_group(options, on_spark, db):
    for each in (on_spark, db):
        each.itemsets(ROWS, **options, min_count=1, max_length=1, save="times")
    assert on_spark.show("times").rows() == db.show("times").rows()


@pytest.mark.parametrize("method", [sqlmine.KNN(k=1), sqlmine.NaiveBayes()], ids=["knn", "bayes"])
def test_as_a_label(method, on_spark):
    on_spark.fit(method, ROWS, label="at", save="model")
    model = on_spark.model("model")
    assert model.classes == [SKIPPED, AFTER]
    assert [row["predicted"] for row in model.predict(ROWS)] == list(ROWS["at"])
    assert model.evaluate(ROWS).accuracy == 1

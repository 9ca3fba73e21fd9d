"""Listing, showing and refreshing what was saved."""

import pandas as pd
import pytest

import sqlmine

LINES = "SELECT * FROM (VALUES (1, 'a'), (1, 'b'), (2, 'a'), (3, 'c')) t(basket, item)"


@pytest.fixture
def shop(db):
    db.sql(f"CREATE TABLE lines AS {LINES}")
    db.rules("lines", min_count=1, where="basket < 9", save="shop")
    return db


def test_the_list_gives_source_and_time(shop):
    [row] = shop.list().rows()
    assert row["source"] == "lines"
    assert abs(pd.Timestamp(row["saved"]) - pd.Timestamp.now("UTC")) < pd.Timedelta(minutes=5)


def test_show_sorts_and_adds_measures(shop):
    assert [row["confidence"] for row in shop.show("shop", sort="confidence")] == [1, 0.5]
    assert [row["coverage"] for row in shop.show("shop", sort="coverage")] == [2 / 3, 1 / 3]
    assert "jaccard" in shop.show("shop", measures="all").columns
    with pytest.raises(sqlmine.Error, match='Did you mean "lift"'):
        shop.show("shop", sort="lft")


def test_refresh_keeps_the_settings(shop):
    shop.sql("CREATE TABLE aisles AS SELECT 'c' AS item, 'sweet' AS aisle")
    shop.itemsets("lines", min_support=0.4, taxonomy="aisles", save="sets")
    shop.sql("INSERT INTO lines VALUES (2, 'b'), (9, 'a'), (9, 'b'), (9, 'c')")

    assert [row["count"] for row in shop.refresh("shop")] == [2, 2]
    assert {"items": ["sweet*"], "size": 1, "count": 2, "support": 0.5} in shop.refresh("sets")


def test_a_model_is_refreshed_and_names_its_features(db):
    db.sql("CREATE TABLE t AS SELECT range / 2 AS size, range > 4 AS is_large FROM range(10)")
    db.fit(sqlmine.KNN(k=3), "t", label="is_large", save="near")
    db.sql("INSERT INTO t VALUES (20, true)")
    [row] = db.refresh("near").rows()
    assert (row["rows"], row["settings"], row["feature_kinds"]) == (11, "k=3", "size (number)")


def test_a_failed_refresh_loses_nothing(shop):
    shop.rules([["a", "b"]], min_count=1, save="typed")
    shop.sql("DROP TABLE lines")
    for name, message in [("shop", "no table"), ("typed", "a frame, which cannot be read again")]:
        with pytest.raises(sqlmine.Error, match=message):
            shop.refresh(name)
        assert len(shop.show(name)) == 2


def test_a_relative_path_is_not_read_from_another_folder(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    db.sql(LINES).write("lines.parquet")
    db.rules("SELECT * FROM 'lines.parquet'", min_count=1, save="shop")
    assert len(db.refresh("shop")) == 2
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(sqlmine.Error, match="Refresh it from the folder"):
        db.refresh("shop")

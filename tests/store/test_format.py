"""A database saved in format 1 stays readable, with sqlmine and without it."""

import gzip
from pathlib import Path

import duckdb
import pytest

import sqlmine

RULES = {("a", "c", 0.75), ("c", "a", 0.75), ("a", "e", 0.75), ("e", "a", 1.0)}


@pytest.fixture
def version1(tmp_path):
    fixture = Path(__file__).parent / "fixtures" / "version1.duckdb.gz"
    (path := tmp_path / "old.duckdb").write_bytes(gzip.decompress(fixture.read_bytes()))
    return path


def test_version_1_opens(version1):
    with sqlmine.connect(version1) as db:
        shown = {(*r["antecedent"], *r["consequent"], r["confidence"]) for r in db.show("shop")}
        assert shown == RULES
        assert len(db.show("sets")) == 6
        assert [row["item"] for row in db.recommend("shop", have=["e"])] == ["a"]
        db.drop("shop")
        assert "shop" not in [row["name"] for row in db.list()]


@pytest.mark.parametrize("model", ["near", "window", "bayes"])
def test_models_of_version_1_predict(model, version1):
    new = "SELECT * FROM (VALUES (1, 'red'), (8, 'blue')) t(size, colour)"
    with sqlmine.connect(version1, read_only=True) as db:
        assert [row["predicted"] for row in db.predict(model, new)] == ["small", "large"]


@pytest.mark.parametrize("is_fresh", [False, True])
def test_views_work_when_attached_under_another_name(is_fresh, version1):
    if is_fresh:
        with sqlmine.connect(version1) as db:
            baskets = list(map(list, ["abe", "ace", "bc", "abce", "acd"]))
            db.rules(baskets, min_support=0.6, min_confidence=0.75, save="shop")
    with duckdb.connect() as client:
        client.execute("CREATE SCHEMA _sqlmine; CREATE TABLE _sqlmine.shop__rules (decoy INT)")
        client.execute(f"ATTACH '{version1}' AS other (READ_ONLY)")
        query = "SELECT antecedent[1], consequent[1], confidence FROM other.shop_rules"
        assert set(client.execute(query).fetchall()) == RULES
        assert len(client.execute("FROM other.shop_itemsets").fetchall()) == 6


def test_a_newer_format_is_left_alone(version1):
    with sqlmine.connect(version1) as db:
        db.sql("UPDATE _sqlmine.format SET version = 99")
        for job in (db.list, lambda: db.drop("shop"), lambda: db.rules([["a"]], save="shop")):
            with pytest.raises(sqlmine.Error, match=r"format 99.*Upgrade"):
                job()
        assert len(db.sql("FROM shop_rules")) == len(RULES)

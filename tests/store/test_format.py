"""What a saved result records, and that those of format 1 stay readable, with sqlmine or not."""

import gzip
import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import duckdb
import pytest

import sqlmine
from sqlmine.options import option
from sqlmine.options.classifiers import METHODS
from sqlmine.options.mining import RuleOptions
from sqlmine.store import saved as register
from sqlmine.store.origin import Origin
from tests.store.fixtures import make

RULES = {("a", "c", 0.75), ("c", "a", 0.75), ("a", "e", 0.75), ("e", "a", 1.0)}
LONG = {"basket": "id", "item": "item", "min_count": 1}
LINES = "SELECT 1 AS id, unnest(['a', 'b']) AS item"
VERSIONS = {"duckdb": "_sqlmine.format", "sqlite": "_sqlmine_format"}


def unpacked(suffix, folder):
    path = folder / f"old.{suffix}"
    path.write_bytes(gzip.decompress(make.fixture(1, suffix).read_bytes()))
    return path


@pytest.fixture
def version1(tmp_path):
    return unpacked("duckdb", tmp_path)


def assert_says(rows, released, question):
    """Later releases may add columns."""
    assert len(rows) == len(released), question
    for row, expected in zip(rows, released, strict=True):
        for column, value in expected.items():
            wanted = pytest.approx(value, rel=1e-9) if isinstance(value, float) else value
            if column == "because" and isinstance(value, str):
                # Voters that tie now go by their number.
                assert sorted(row[column].split("; ")) == sorted(value.split("; ")), question
                continue
            assert row[column] == wanted, (question, column)


@pytest.mark.parametrize("suffix", make.URLS)
def test_format_1_gives_the_answers_that_it_gave(suffix, tmp_path):
    released = json.loads(gzip.decompress(make.fixture(1, "json").read_bytes()))[suffix]
    path = unpacked(suffix, tmp_path)
    before = path.read_bytes()
    with sqlmine.connect(make.URLS[suffix].format(path), read_only=True) as db:
        # That release offered no bestsellers, and did offer a taxonomy's groups.
        db.recommend = partial(db.recommend, no_bestsellers=True)
        said = make.answers(db)
    for question, rows in released.items():
        kept = [row for row in rows if not str(row.get("item")).endswith("*")]
        assert_says(said[question], kept, question)
    assert path.read_bytes() == before


@pytest.mark.parametrize("suffix", make.URLS)
def test_the_formats_sit_side_by_side(suffix, tmp_path):
    with sqlmine.connect(make.URLS[suffix].format(unpacked(suffix, tmp_path))) as db:
        version = f"SELECT version FROM {VERSIONS[suffix]}"
        db.drop("sets")
        assert db.sql(version).rows() == [{"version": 1}]
        earlier = db.store.entries()
        db.rules(make.BASKETS, min_support=0.6, min_confidence=0.75, save="again")
        assert db.sql(version).rows() == [{"version": 2}]
        new, *others = db.store.entries()
        assert others == earlier
        old = db.store.open("shop")
        assert (old.format, old.source, old.time) == (1, None, None)
        assert (new.format, new.given) == (2, old.given)
        assert db.show("again").rows() == db.show("shop").rows()


def test_a_changed_default_changes_no_saved_model(version1, monkeypatch):
    @dataclass(frozen=True)
    class Changed(sqlmine.KNN):
        weights: str = option(str, "", default="inverse")

    with sqlmine.connect(version1) as db:
        db.fit(sqlmine.KNN(3), "samples", label="kind", save="recent")
        for known in (METHODS, register._OPTIONS):
            monkeypatch.setitem(known, "knn", Changed)
        for name in ("near", "recent"):
            assert db.model(name).method.weights == "uniform"
            assert db.store.open(name).summary == "k=3 weights=uniform"


def test_every_setting_is_recorded_with_the_source_and_the_time(db):
    db.load(LINES, table="lines")
    db.rules("lines", **LONG, min_confidence="1/3", taxonomy=db.sql("SELECT 'a', 'p'"), save="x")
    saved = db.store.open("x")
    assert saved.settings["options"].keys() == RuleOptions.specs().keys() - {"save"}
    assert saved.settings["options"]["correction"] == "bonferroni"
    assert saved.given == LONG | {"basket": ["id"], "min_confidence": "1/3", "taxonomy": True}
    assert saved.source == Origin("table", "lines")
    assert saved.other_sources == {"taxonomy": Origin("frame")}
    assert timedelta(0) <= datetime.now(UTC) - saved.time < timedelta(minutes=1)


def test_a_source_means_the_same_in_another_folder(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    db.sql(f"COPY ({LINES}) TO 's.csv'; COPY ({LINES}) TO 'bare' (FORMAT csv)")
    db.load(LINES, table="lines.csv")
    for source, expected in [
        ("s.csv", Origin("file", str(tmp_path / "s.csv"))),
        (Path("s.csv"), Origin("file", str(tmp_path / "s.csv"))),
        ("*.csv", Origin("file", str(tmp_path / "*.csv"))),
        ("bare", Origin("file", str(tmp_path / "bare"))),
        ("lines.csv", Origin("table", "lines.csv")),
        ("FROM 's.csv'", Origin("query", "FROM 's.csv'", str(tmp_path))),
        (db.sql(LINES), Origin("frame")),
    ]:
        db.itemsets(source, **LONG, save="x")
        assert db.store.open("x").source == expected


def test_standard_input_is_recorded_as_such(cli, tmp_path):
    cli(
        "rules", "-", "--basket", "id", "--item", "item", "--save", "x", stdin="id,item\n1,a\n1,b\n"
    )
    with sqlmine.connect(tmp_path / "sqlmine.duckdb") as db:
        assert str(db.store.open("x").source) == "standard input"


@pytest.mark.parametrize(
    "text",
    [
        "'postgresql://ann:Sekr3t@db/shop'",
        "'s3://ann:Sekr3t/x+y@bucket/a.parquet'",
        "'user=ann password=Sekr3t dbname=shop'",
        "'user=ann password = ''a Sekr3t one'' dbname=shop'",
        "'Uid=ann;Pwd={a;Sekr3t};'",
        "'https://shop/a.csv?sv=1&sig=Sekr3t'",
        "'s3://b/a?s3_secret_access_key=Sekr3t&s3_region=x'",
        "'https://shop/a?X-Amz-Signature=Sekr3t'",
        "'https://shop/a?api_key=Sekr3t'",
        "struct_pack(password := 'a Sekr3t one')::VARCHAR",
        "{'password': 'a Sekr3t one'}::VARCHAR",
    ],
)
def test_no_password_is_stored(text, db):
    query, where = f"{LINES} WHERE {text} <> ''", f"item <> {text}"
    db.rules(query, where=where, taxonomy=f"SELECT 'a', 'p' WHERE {text} <> ''", **LONG, save="x")
    db.fit(sqlmine.NaiveBayes(), query, where=where, label="item", features="id", save="y")
    for row in db.sql("SELECT details FROM _sqlmine.results"):
        assert "Sekr3t" not in row["details"]
        assert LINES in row["details"]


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

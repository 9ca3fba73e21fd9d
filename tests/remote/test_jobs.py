"""The commands work on every database."""

import json
import math
from datetime import date, datetime
from decimal import Decimal

import duckdb
import pytest
import sqlalchemy as sa

import sqlmine
from sqlmine.engine import Relation
from sqlmine.store import Contents
from sqlmine.store.remote import reading, writing
from tests.remote.shop import MINING, RULES, brief, only


def test_saved_rules_serve_every_command(remote, url, database):
    mined = remote.rules("ORDERS", save="shop", **MINING).rows()
    assert brief(mined) == RULES
    with sqlmine.connect(url, read_only=True) as db:
        assert db.show("shop").rows() == mined
        assert [r["item"] for r in db.recommend("shop", have=["e"], no_bestsellers=True)] == ["a"]
        assert [r["objects"] for r in db.list()] == ["shop_itemsets, shop_rules"]
        [row] = db.sql("SELECT antecedent, conviction FROM shop_rules WHERE confidence = 1")
        side = row["antecedent"]
        assert (side if database == "postgresql" else json.loads(side)) == ["e"]
        assert row["conviction"] == (None if database == "mariadb" else math.inf)
        for change in (lambda: db.drop("shop"), lambda: db.sql("DELETE FROM orders")):
            with pytest.raises(sqlmine.Error, match=r"read-?only"):
                change()
    remote.drop("shop")
    assert remote.store.table_names() == ["orders"]
    assert remote.sql("SELECT count(*) AS n FROM _sqlmine_parts").rows() == [{"n": 0}]


@pytest.mark.parametrize("method", [sqlmine.KNN(3), sqlmine.Parzen(0.5), sqlmine.NaiveBayes()])
def test_saved_models_label_rows_into_a_table(method, remote, url, engine):
    rows = "SELECT range AS id, range * 1.5 AS size, 'kind ' || range // 5 AS kind FROM range(10)"
    remote.load(duckdb.sql(rows).df(), table="samples")
    remote.fit(method, "samples", label="kind", features=["size"], save="model")
    with sqlmine.connect(url) as db:
        db.predict("model", "samples", into="labelled")
    with engine.connect() as connection:
        found = connection.execute(sa.text("SELECT id, predicted FROM labelled")).all()
    assert sorted(found) == [(n, f"kind {n // 5}") for n in range(10)]


def test_only_the_wanted_columns_and_rows_are_read(remote):
    where = "remark LIKE 'x%' AND item <> ':a %s' AND basket < 2"
    table = remote.store.read("orders", where, lambda columns: ["item"])
    assert sorted(remote.store.engine.rows(f"FROM {table}")) == [(i,) for i in "aabcee"]


def test_queries_tables_and_selects_are_sources(remote, engine):
    orders = sa.Table("orders", sa.MetaData(), autoload_with=engine)
    pool = engine.pool
    chosen = sa.select(orders).where(orders.c.item.in_(list("abce")))
    with sqlmine.connect(engine) as db:
        for source in (orders, chosen, "SELECT * FROM orders WHERE item LIKE '%';"):
            assert brief(db.rules(source, where="basket >= 0", **MINING)) == RULES
    assert engine.pool is pool
    with engine.connect() as connection:
        assert connection.execute(orders.delete()).rowcount == 15


def test_parts_keep_their_types_and_order(remote):
    query = """
        SELECT 18446744073709551615::UBIGINT - i::UBIGINT AS key, ['a"', NULL] AS items,
               'inf'::DOUBLE AS top, [random(), 'nan'::DOUBLE] AS xs, [1, 2]::FLOAT[2] AS pair,
               (1::HUGEINT << 100) + i AS wide, [(1::HUGEINT << 100) + 1] AS wides,
               'b'::ENUM('a', 'b') AS "o'k", NULL::SMALLINT AS gap, 1.50 AS price
        FROM range(3) t(i)"""
    engine = remote.store.engine
    table = engine.store(Relation.of(query), "given")
    contents = Contents("knn", {"options": {}}, {"all": table}, macros={"predict": "()"})
    saved = remote.store.save("model", contents, None)
    back = remote.store.part(saved, "all")
    assert engine.columns(back) == engine.columns(table)
    assert repr(engine.rows(f"FROM {back}")) == repr(engine.rows(f"FROM {table}"))
    assert saved.public_names == []


def test_loaded_values_read_back(remote):
    query = """
        SELECT * FROM (VALUES
          (1, '007', 0.1::DOUBLE, true, DATE '2024-02-29', TIMESTAMP '2024-01-01 10:00:00.5',
           ['007', 'a,"b\\'], [1, 2], '\\xFF'::BLOB),
          (2, '', 1e300::DOUBLE, false, NULL, NULL, [], [NULL], NULL),
          (NULL, E'a\\r\\n"b', NULL, NULL, NULL, NULL, NULL, NULL, NULL)
        ) t(n, "Odd %s: `name`", x, flag, day, moment, words, numbers, bytes)"""
    remote.store.write("things", Relation.of(query), "create")
    remote.store.write("things", Relation.of(query), "append")
    back = remote.store.read("things", None, list)
    assert remote.store.engine.rows(f"FROM {back}") == 2 * duckdb.sql(query).fetchall()


@only("postgresql")
def test_postgres_types(remote):
    query = """SELECT 1.50::numeric(5,2) AS price, 12345678901234567890123::numeric AS code,
               ARRAY[1.5, 'Infinity']::float8[] AS xs, ARRAY['2024-01-01'::date] AS days,
               '["7"]'::jsonb AS tags, '2024-01-01 12:00+02'::timestamptz AS moment"""
    table = remote.store.read(query, None, list)
    remote.store.write("copied", table, "create")
    back = remote.store.read("public.copied", None, list)
    assert remote.store.engine.rows(
        f"SELECT * REPLACE (timezone('UTC', moment) AS moment) FROM {back}"
    ) == [
        (
            Decimal("1.50"),
            12345678901234567890123,
            [1.5, math.inf],
            [date(2024, 1, 1)],
            ["7"],
            datetime(2024, 1, 1, 10),
        )
    ]


def test_sqlite_columns_that_hold_anything_lose_nothing(tmp_path):
    with sqlmine.connect(f"sqlite:///{tmp_path / 'a.db'}") as db:
        db.sql("CREATE TABLE t (a INTEGER, b INTEGER, c DATE, d BOOLEAN)")
        db.sql("INSERT INTO t VALUES (1, 1, 'soon', 1), (1.5, 'x', '2024-01-01', 2)")
        rows = db.store.engine.rows(f"FROM {db.store.read('t', None, list)}")
    assert rows == [(1.0, "1", "soon", 1), (1.5, "x", "2024-01-01", 2)]


def test_the_users_tables_are_safe(remote):
    remote.rules("orders", save="shop", **MINING)
    with pytest.raises(sqlmine.Error, match="belongs to a saved result"):
        remote.load([["a"]], table="shop_rules", replace=True)
    remote.sql("DROP TABLE shop_rules; CREATE TABLE shop_rules (mine INTEGER)")
    with pytest.raises(sqlmine.Error, match="did not make"):
        remote.rules("orders", save="shop", **MINING)
    remote.drop("shop")
    assert remote.store.table_names() == ["orders", "shop_rules"]
    with pytest.raises(sqlmine.Error, match="--replace"):
        remote.load([["a"]], table="orders")
    with pytest.raises(sqlmine.Error, match="an input of this job"):
        remote.load("SELECT item FROM orders", table="orders", replace=True)
    with pytest.raises(sqlmine.Error, match="would change the value"):
        remote.store.write("orders", Relation.of("SELECT 1.5 AS basket"), "append")


def test_a_failed_write_changes_nothing(remote, engine):
    failing = Relation.of("SELECT error('midway') AS n FROM range(3)")
    with sqlmine.connect(engine) as db:
        db.rules("orders", save="shop", **MINING)
        with pytest.raises(sqlmine.Error, match="midway"):
            db.store.save("shop", Contents("rules", {}, {"bad": failing}), None)
        with pytest.raises(sqlmine.Error, match="midway"):
            db.store.write("orders", failing, "replace")
        assert len(db.sql("SELECT * FROM shop_rules")) == 4
        assert brief(db.show("shop")) == brief(db.rules("orders", **MINING)) == RULES


def test_a_newer_format_is_refused(remote):
    remote.rules("orders", save="shop", **MINING)
    remote.sql("UPDATE _sqlmine_format SET version = 99")
    with pytest.raises(sqlmine.Error, match="newer sqlmine"):
        remote.list()


def test_mistakes_are_plain(remote):
    with pytest.raises(sqlmine.Error, match='Did you mean "orders"'):
        remote.rules("order", **MINING)
    with pytest.raises(sqlmine.Error, match="colour"):
        remote.rules("orders", where="colour = 1", **MINING)


def test_the_commands_work_from_an_empty_database(url, tmp_path):
    (path := tmp_path / "sales.csv").write_text("n,code,shop\n1,007,a\n1,7,a\n2,007,b\n2,7,b\n")
    with sqlmine.connect(url) as db:
        db.load(path)
        db.load(path, replace=True)
        db.rules("sales", basket="n", item="code", by="shop", min_count=1, save="Shop")
        offers = db.recommend(
            "shop", "sales", basket="n", item="code", where="code = '7'", no_bestsellers=True
        )
        assert [(r["shop"], r["item"]) for r in offers] == [("a", "007"), ("b", "007")]


def test_long_values_and_many_rows_arrive_whole(remote, monkeypatch):
    for module in (reading, writing):
        monkeypatch.setattr(module, "BATCH_CELLS", 1000)
    query = "SELECT i, repeat('x', CASE WHEN i = 7 THEN 3000000 END) AS t FROM range(1100) r(i)"
    remote.store.write("long", Relation.of(query), "create")
    table = remote.store.read("long", None, list)
    totals = remote.store.engine.rows(f"SELECT sum(i), count(t), max(length(t)) FROM {table}")
    assert totals == [(sum(range(1100)), 1, 3000000)]


def test_reading_creates_no_sqlite_file(cli, tmp_path):
    with sqlmine.connect(f"sqlite:///{tmp_path / 'new.db'}") as db:
        assert (db.list().rows(), len(db.sql("SELECT 1"))) == ([], 1)
    assert "new.db" in cli("rules", "orders", "--db", "sqlite:///new.db", status=1).stderr
    assert list(tmp_path.iterdir()) == []


@only("postgresql")
@pytest.mark.parametrize(
    ("failure", "message"),
    [
        ("1 / (50000 - n)", "division by zero"),
        ("pg_terminate_backend(pg_backend_pid())::int", "lost"),
    ],
)
def test_a_read_that_fails_midway_is_an_error(remote, failure, message):
    source = f"""SELECT n AS basket, CASE WHEN n < 50000 THEN 1 ELSE {failure} END AS item
                 FROM generate_series(1, 60000) n"""
    with pytest.raises(sqlmine.Error, match=message):
        remote.rules(source, **MINING)
    assert brief(remote.rules("orders", **MINING)) == RULES

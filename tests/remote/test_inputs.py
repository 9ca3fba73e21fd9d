"""No job replaces a table that it reads, and each reads the table that is meant."""

import pytest
import sqlalchemy as sa

import sqlmine
from tests.remote.shop import MINING, RULES, brief, frame, tables

ROWS = [(1, "low"), (2, "low"), (8, "high"), (9, "high")]
T = sa.Table("t", sa.MetaData(), sa.Column("x", sa.Integer), sa.Column("y", sa.Text))
W = sa.table("w", sa.column("x"))


@pytest.fixture
def db(url, run):
    run(
        "CREATE TABLE t (x INTEGER, y TEXT)",
        f"INSERT INTO t VALUES {', '.join(map(str, ROWS))}",
        "CREATE TABLE o (n INTEGER)",
        "INSERT INTO o VALUES (1), (5)",
        "CREATE VIEW w AS SELECT * FROM t WHERE x < 5",
        "CREATE VIEW deep AS SELECT count(*) AS x FROM w",
    )
    with sqlmine.connect(url) as db:
        yield db


def test_a_table_that_the_source_reads_is_not_replaced(db, run, database):
    home = {"sqlite": "main", "postgresql": "public", "mariadb": "shop"}[database]
    for source in [
        "w",
        "deep",
        f"{home}.t",
        "SELECT x FROM o, t",
        f"SELECT n FROM o WHERE n IN (SELECT x FROM {home}.w)",
        T,
        sa.select(T.c.x).where(T.c.y.in_(["low"])),
        sa.select(W).subquery(),
        sa.text("SELECT x FROM deep").columns(sa.column("x")),
    ]:
        with pytest.raises(sqlmine.Error, match="an input of this job"):
            db.load(source, table="t", replace=True)
    with pytest.raises(sqlmine.Error, match="an input of this job"):
        db.load("o", where="n IN (SELECT x FROM w)", table="t", replace=True)
    db.fit(sqlmine.KNN(1), "t", label="y", save="model")
    with pytest.raises(sqlmine.Error, match="an input of this job"):
        db.predict("model", "w", into="t", replace=True)
    assert run("SELECT * FROM t ORDER BY x") == ROWS


def test_a_mere_mention_of_the_name_is_no_obstacle(db, run):
    for source in ("SELECT x AS o FROM w o", "WITH o AS (SELECT x FROM w) SELECT * FROM o"):
        db.load(source, table="o", replace=True)
        assert sorted(run("SELECT * FROM o")) == [(1,), (2,)]


@pytest.mark.parametrize(
    ("database", "function"),
    [
        ("postgresql", "AS 'SELECT max(x) FROM t' LANGUAGE sql"),
        ("postgresql", "AS 'BEGIN RETURN (SELECT max(x) FROM t); END' LANGUAGE plpgsql"),
        ("mariadb", "BEGIN DECLARE m INT; SELECT max(x) INTO m FROM t; RETURN m; END"),
    ],
)
def test_a_table_that_a_function_reads_is_not_replaced(db, function):
    db.sql(f"CREATE FUNCTION largest() RETURNS INTEGER {function}")
    with pytest.raises(sqlmine.Error, match="an input of this job"):
        db.load("SELECT largest() AS x", table="t", replace=True)


def test_a_schema_translate_map_is_followed(remote, engine, run, database, tmp_path):
    run(
        f"ATTACH '{tmp_path}/tenant.db' AS tenant"
        if database == "sqlite"
        else "CREATE SCHEMA tenant",
        "CREATE TABLE tenant.orders AS SELECT * FROM orders",
        "UPDATE orders SET item = 'decoy'",
    )
    orders = sa.Table("orders", sa.MetaData(), autoload_with=engine)
    shared = orders.to_metadata(sa.MetaData(), schema="each")
    translations = {None: "tenant", "each": "tenant"}
    with sqlmine.connect(engine.execution_options(schema_translate_map=translations)) as db:
        filtered = sa.select(orders).where(orders.c.basket >= 0)
        for source in ("orders", "each.orders", orders, shared, filtered):
            assert brief(db.rules(source, **MINING)) == RULES
            with pytest.raises(sqlmine.Error, match="an input of this job"):
                db.load(source, table="orders", replace=True)
        for _ in range(2):
            db.rules("orders", save="shop", **MINING)
            db.load(frame("SELECT 7 AS n"), table="t", replace=True)
        db.load(frame("SELECT 8 AS n"), table="t", append=True)
        assert brief(db.show("shop")) == RULES
    assert tables(engine) == ["orders"]
    assert run("SELECT n FROM tenant.t") == [(7,), (8,)]
    assert len(run("SELECT * FROM tenant.shop_rules")) == len(RULES)

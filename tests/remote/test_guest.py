"""Read-only is read-only, and a caller's connections keep their settings."""

import pytest

import sqlmine
from tests.remote.shop import contents, frame


@pytest.mark.parametrize(
    ("database", "sql"),
    [
        *((database, "DROP TABLE orders") for database in ("sqlite", "postgresql", "mariadb")),
        ("sqlite", "PRAGMA query_only = 0; PRAGMA user_version = 7; COMMIT"),
        ("sqlite", "WITH one AS (SELECT 1) DELETE FROM orders"),
        ("postgresql", "COMMIT; DROP TABLE orders"),
        ("postgresql", "SET TRANSACTION READ WRITE; SELECT * INTO other FROM orders"),
        ("postgresql", "WITH one AS (SELECT 1) DELETE FROM orders"),
        ("mariadb", "SET STATEMENT tx_read_only = 0 FOR DROP TABLE orders"),
        ("mariadb", "SELECT 1; TRUNCATE orders"),
        ("mariadb", "/*!50001 DROP TABLE orders */"),
    ],
)
def test_read_only_is_read_only(remote, engine, run, sql):
    before = contents(engine, run)
    with sqlmine.connect(engine, read_only=True) as db:
        with pytest.raises(sqlmine.Error, match=r"(?i)read.?(only|write)"):
            db.sql(sql)
        assert len(db.sql("SELECT ';DROP'; -- and then\n SELECT * FROM orders;")) == 15
    assert contents(engine, run) == before
    run("DELETE FROM orders")


@pytest.mark.parametrize(
    ("database", "settings"),
    [
        ("sqlite", ["PRAGMA busy_timeout", "PRAGMA query_only", "PRAGMA legacy_alter_table"]),
        ("postgresql", ["SHOW lock_timeout", "SHOW transaction_read_only"]),
        ("mariadb", ["SELECT @@sql_mode, @@tx_read_only, @@lock_wait_timeout, @@autocommit"]),
    ],
)
def test_the_callers_connections_keep_their_settings(engine, run, settings):
    before = [run(each) for each in settings]
    with sqlmine.connect(engine) as db:
        for mode in ("append", "replace", "append"):
            db.load(frame("SELECT 7 AS id"), table="t", **{mode: True})
    assert engine.pool.checkedin() == 1
    assert [run(each) for each in settings] == before

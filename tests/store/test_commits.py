"""Whatever is stored in DuckDB is announced, and a signal cannot come between the two."""

import signal

import duckdb
import pytest

import sqlmine
from sqlmine import Error, signals

BASKETS = [["a", "b"], ["a", "b"], ["c"]]
STATE = """
    SELECT (SELECT list(n ORDER BY n) FROM t), (SELECT count(*) FROM _sqlmine.results),
           (SELECT count(*) FROM duckdb_columns() WHERE database_name <> 'temp' AND NOT internal),
           (SELECT count(*) FROM duckdb_functions() WHERE NOT internal)"""
WRITES = {
    "load": lambda db: db.load("SELECT 2 AS n", table="u"),
    "append": lambda db: db.load("SELECT 2 AS n", table="t", append=True),
    "replace": lambda db: db.load("SELECT 2 AS n", table="t", replace=True),
    "into": lambda db: db.predict("model", "t", into="u"),
    "save": lambda db: db.rules(BASKETS, save="shop"),
    "drop": lambda db: db.drop("model"),
    "install": lambda db: db.install(),
    "insert": lambda db: db.sql("/* é */ INSERT INTO t VALUES (2) RETURNING n"),
    "with, insert": lambda db: db.sql("WITH two AS (SELECT 2) INSERT INTO t FROM two"),
    "insert in with": lambda db: db.sql("WITH a AS (INSERT INTO t VALUES (2) RETURNING n) FROM a"),
    "explain": lambda db: db.sql("EXPLAIN ANALYZE DELETE FROM t"),
    "pivot": lambda db: db.sql("CREATE TABLE u AS PIVOT t ON n USING count(*)"),
    "transaction": lambda db: db.sql("BEGIN; UPDATE t SET n = 2; CREATE TABLE u (n INT); COMMIT"),
}


@pytest.fixture
def db(db):
    db.sql("CREATE TABLE t AS SELECT 1 AS n")
    db.fit(
        sqlmine.KNN(1), "SELECT range AS n, range % 2 AS y FROM range(4)", label="y", save="model"
    )
    return db


@pytest.fixture
def committed(db):
    token = signals.committed.set(changes := [])
    yield changes
    signals.committed.reset(token)


def numbers(db):
    return [row["n"] for row in db.sql("FROM t ORDER BY n")]


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_ctrl_c_at_the_commit_waits_until_the_change_is_known(write, db, committed):
    def interrupt(statement):
        if statement.strip() == "COMMIT":
            signal.raise_signal(signal.SIGINT)

    before = db.sql(STATE).rows()
    db.engine.show_sql = interrupt
    with pytest.raises(KeyboardInterrupt):
        write(db)
    assert len(committed) == 1
    assert db.sql(STATE).rows() != before


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 'insert' AS \"delete\" -- update",
        "WITH a AS (SELECT 1 AS update) FROM a",
        "PIVOT t ON n USING count(*)",
        "EXPLAIN DELETE FROM t",
        "SET threads = 1; CHECKPOINT; VACUUM; ATTACH ':memory:' AS other; DETACH other",
        "BEGIN; DELETE FROM t; ROLLBACK",
        "-- nothing",
    ],
)
def test_what_stores_nothing_is_not_announced(sql, db, committed):
    db.sql(sql)
    assert committed == []
    assert numbers(db) == [1]


def test_a_script_that_fails_tells_how_far_it_came(db, committed):
    with pytest.raises(Error, match="late"):
        db.sql("INSERT INTO t VALUES (2); INSERT INTO t SELECT error('late') FROM range(3)")
    assert committed == ["Statement 1 was committed"]
    assert numbers(db) == [1, 2]


def test_after_the_users_begin_the_user_decides(db, committed):
    db.sql("BEGIN")
    db.load("SELECT 2 AS n", table="t", append=True)
    db.rules(BASKETS, save="shop")
    db.sql("ROLLBACK")
    assert committed == []
    db.load("SELECT 3 AS n", table="t", append=True)
    assert committed == ['The rows were added to "t"']
    assert numbers(db) == [1, 3]


def test_a_change_inside_a_query_is_made_once(db):
    added = db.sql("WITH added AS (INSERT INTO t VALUES (2) RETURNING n) FROM added")
    assert added.rows() == added.rows() == [{"n": 2}]
    assert numbers(db) == [1, 2]


def test_only_a_statement_with_rows_has_a_result(db):
    assert db.sql("CREATE TABLE u (n INT)") is None
    assert db.sql("INSERT INTO u VALUES (5), (6)").rows() == [{"Count": 2}]


def test_the_users_statements_run_under_the_users_settings():
    with duckdb.connect() as connection, sqlmine.connect(connection) as db:
        db.sql("SET integer_division = true; CREATE TABLE t AS SELECT 7 / 2 AS n")
        db.sql("INSERT INTO t SELECT 9 / 2")
        assert numbers(db) == [3, 4]

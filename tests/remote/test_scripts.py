"""What a script has committed before it fails, and stopping SQLite."""

import os
import signal
import sqlite3
import threading
import time
from contextlib import closing, contextmanager

import pytest

import sqlmine
from sqlmine import signals


def committed_by(db, script):
    token = signals.committed.set(stored := [])
    try:
        with pytest.raises(sqlmine.Error):
            db.sql(script)
    finally:
        signals.committed.reset(token)
    return stored


@pytest.mark.parametrize(
    "rest",
    [
        "CREATE TABLE k (a INT); SELECT nope",
        "/* again */ CREATE TABLE orders (a INT)",
        "CREATE TABEL k",
        "CREATE TEMPORARY TABLE k (a INT); SELECT nope",
        "COMMIT; SELECT nope",
        "ROLLBACK; SELECT nope",
    ],
)
def test_a_failed_script_tells_what_it_committed(remote, run, rest):
    stored = committed_by(remote, f"DELETE FROM orders; {rest}")
    assert ("Statement 1 was committed" in stored) == (run("SELECT * FROM orders") == [])


def test_columns_of_one_name_are_told_apart(remote):
    assert remote.sql("SELECT 1 AS a, 2 AS a").rows() == [{"a": 1, "a_1": 2}]


@contextmanager
def stopped_soon():
    timer = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
    start = time.monotonic()
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        timer.cancel()
    assert time.monotonic() - start < 5


def test_ctrl_c_stops_a_sqlite_query():
    numbers = "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c LIMIT 200000000)"
    with sqlmine.connect("sqlite://") as db, stopped_soon():
        db.sql(f"{numbers} SELECT count(*) FROM c")


@pytest.mark.parametrize(
    ("lock", "sql"),
    [("BEGIN EXCLUSIVE", "SELECT * FROM t"), ("BEGIN; SELECT * FROM t", "DELETE FROM t")],
)
def test_ctrl_c_stops_a_wait_for_sqlite(tmp_path, lock, sql):
    path = tmp_path / "shop.db"
    with closing(sqlite3.connect(path)) as other, sqlmine.connect(f"sqlite:///{path}") as db:
        other.executescript(f"CREATE TABLE t AS SELECT 1 AS a; {lock}")
        with stopped_soon():
            db.sql(sql)
        other.rollback()
        assert db.sql("SELECT * FROM t").rows() == [{"a": 1}]


@pytest.mark.parametrize(
    ("value", "text"),
    [("'12:00:00+02'::TIMETZ", "12:00:00+02"), (f"{2**127 - 1}::HUGEINT", str(2**127 - 1))],
)
def test_a_rare_value_arrives_whole(db, remote, run, value, text):
    remote.load(db.sql(f"SELECT {value} AS v"), table="t")
    assert str(run("SELECT v FROM t")[0][0]) == text

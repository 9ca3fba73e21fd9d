"""Writers wait their turn for a stated time."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import sqlmine
from sqlmine.store.remote.link import Link
from sqlmine.store.remote.sessions import Session
from tests.remote.shop import MINING, RULES, brief, frame, tables

WRITERS = 3


def together(url, job):
    """Run a job on each of several connections, from the same instant."""
    start = threading.Barrier(WRITERS)

    def write(number):
        with sqlmine.connect(url, threads=1) as db:
            start.wait()
            job(db, number)

    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(write, range(WRITERS)))


def test_the_first_saves_may_come_at_once(remote, url, run):
    together(url, lambda db, n: db.rules("orders", save=f"shop{n % 2}", **MINING))
    assert [row["name"] for row in remote.list()] == ["shop0", "shop1"]
    assert all(brief(remote.show(f"shop{n}")) == RULES for n in range(2))
    assert len(run("SELECT * FROM _sqlmine_format")) == 1


def test_the_first_appends_may_come_at_once(url, engine, run):
    rows = [frame(f"SELECT {n} AS n") for n in range(WRITERS)]
    together(url, lambda db, n: db.load(rows[n], table="t", append=True))
    assert run("SELECT n FROM t ORDER BY n") == [(n,) for n in range(WRITERS)]
    assert tables(engine) == ["t"]


def test_a_writer_gives_up_with_a_plain_message(remote, url, run, monkeypatch):
    assert Session.wait_seconds == 30
    monkeypatch.setattr(Session, "wait_seconds", 1)
    other = Link(url)
    with other.change("t"), pytest.raises(sqlmine.Error, match="locked for 1 second"):
        remote.load(frame("SELECT 7 AS n"), table="t")
    other.close()
    remote.load(frame("SELECT 8 AS n"), table="t")
    assert run("SELECT n FROM t") == [(8,)]


def test_a_reader_that_never_ends_does_not_hold_a_writer_for_ever(
    remote, engine, run, database, monkeypatch
):
    monkeypatch.setattr(Session, "wait_seconds", 1)
    with engine.connect() as reader:
        reader.exec_driver_sql("BEGIN")
        reader.exec_driver_sql("SELECT * FROM orders").all()
        with pytest.raises(sqlmine.Error, match="locked for 1 second"):
            remote.load(frame("SELECT 7 AS n"), table="orders", replace=True)
        reader.exec_driver_sql("ROLLBACK")
    assert len(run("SELECT * FROM orders")) == 15
    assert tables(engine) == ["orders"]


def test_threads_share_a_database_in_memory():
    with sqlmine.connect("sqlite://") as db, ThreadPoolExecutor(1) as pool:
        db.sql("CREATE TABLE t AS SELECT 7 AS n")
        assert pool.submit(lambda: db.sql("SELECT n FROM t").rows()).result() == [{"n": 7}]

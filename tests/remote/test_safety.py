"""What is kept safe: a change is whole or absent, and touches nothing else."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
import sqlalchemy as sa

import sqlmine
from sqlmine import signals
from sqlmine.store.remote import sessions, writing
from tests.remote.shop import MINING, RULES, brief, frame, only, tables

NEW = frame("SELECT 7 AS id")
OTHER_MINING = MINING | {"min_confidence": 0.9}
CHANGES = {
    "save": lambda db: db.rules("orders", save="shop", **OTHER_MINING),
    "drop": lambda db: db.drop("shop"),
    "replace": lambda db: db.load(NEW, table="t", replace=True),
    "create": lambda db: db.load(NEW, table="fresh"),
    "append": lambda db: db.load(frame("SELECT 8 AS id UNION SELECT 9"), table="t", append=True),
}


@pytest.fixture
def stocked(remote, run):
    run("CREATE TABLE t (id INTEGER PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)")
    remote.rules("orders", save="shop", **MINING)
    return remote


def contents(engine, run):
    """Every row of every table, but for those that a change is still building."""
    names = [name for name in tables(engine) if not name.startswith("_sqlmine_new_")]
    return {name: sorted(run(f"SELECT * FROM {name}"), key=repr) for name in names}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_change_is_unseen_until_its_last_step(
    change, stocked, engine, run, database, monkeypatch
):
    """So a process that dies after any statement leaves all of the change, or none."""
    monkeypatch.setattr(writing, "BATCH_CELLS", 5)
    before, states, is_looking = contents(engine, run), [], []

    def look(connection, cursor, statement, *details):
        changes = statement.lstrip().startswith(("CREATE", "DROP", "INSERT", "DELETE", "RENAME"))
        if changes and not is_looking and database != "postgresql":  # there a look would wait
            is_looking.append(True)
            states.append(contents(engine, run))
            is_looking.clear()

    def look_before_commit(session, *arguments, swap=sessions.Session.swap):
        states.append(contents(engine, run))
        swap(session, *arguments)

    monkeypatch.setattr(sessions.Session, "swap", look_before_commit)
    sa.event.listen(sa.Engine, "after_cursor_execute", look)
    try:
        change(stocked)
    finally:
        sa.event.remove(sa.Engine, "after_cursor_execute", look)
    after = contents(engine, run)
    assert after != before
    assert [state for state in states if state not in (before, after)] == []
    assert sorted(after) == tables(engine)


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_ctrl_c_before_the_last_step_leaves_no_trace(change, stocked, engine, run, monkeypatch):
    def interrupt(what):
        raise KeyboardInterrupt

    before = contents(engine, run)
    for module in (sessions.base, sessions.mariadb):
        monkeypatch.setattr(module, "committing", interrupt)
    with pytest.raises(KeyboardInterrupt):
        change(stocked)
    assert contents(engine, run) == before
    assert tables(engine) == sorted(before)


def test_each_change_is_reported_once(stocked):
    token = signals.committed.set(reported := [])
    for change in CHANGES.values():
        change(stocked)
    stocked.sql("SELECT 1")
    signals.committed.reset(token)
    assert reported == [
        'The result "shop" was saved',
        'The result "shop" was dropped',
        *(f'The table "{name}" was written' for name in ("t", "fresh", "t")),
    ]


@only("sqlite", "mariadb")
def test_ctrl_c_during_the_last_step_waits_for_its_outcome(stocked, engine, run):
    def interrupt(*details):
        if signals.is_committing.is_set():
            signal.raise_signal(signal.SIGINT)

    for event in ("commit", "before_cursor_execute"):
        sa.event.listen(engine, event, interrupt)
    token = signals.committed.set(reported := [])
    with sqlmine.connect(engine) as db, pytest.raises(KeyboardInterrupt):
        CHANGES["replace"](db)
    signals.committed.reset(token)
    assert (reported, run("SELECT id FROM t")) == (['The table "t" was written'], [(7,)])


@only("sqlite")
def test_a_full_disk_leaves_the_old_table(stocked, engine, run):
    before = contents(engine, run)
    run("PRAGMA max_page_count = 50")
    with sqlmine.connect(engine) as db, pytest.raises(sqlmine.Error, match="disk is full"):
        db.load(frame("SELECT repeat('x', 1000000) AS id"), table="t", replace=True)
    assert contents(engine, run) == before


KILLED = """
import os, signal, sys, sqlmine
from sqlmine.store.remote.writing import Outgoing

def insert_and_die(*arguments, insert=Outgoing.insert):
    insert(*arguments)
    os.kill(os.getpid(), signal.SIGKILL)

Outgoing.insert = insert_and_die
sqlmine.connect(sys.argv[1]).rules("orders", basket="basket", item="item", min_count=1, save="shop")
"""


def test_kill_9_midway_leaves_the_earlier_result(stocked, url, engine, run, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    before = contents(engine, run)
    done = subprocess.run([sys.executable, "-c", KILLED, url], cwd=Path(__file__).parents[2])
    assert done.returncode == -signal.SIGKILL
    assert contents(engine, run) == before
    assert brief(stocked.show("shop")) == RULES
    assert stocked.store.table_names() == ["orders", "shop_itemsets", "shop_rules", "t"]
    stocked.load(NEW, table="t", replace=True)
    assert tables(engine) == sorted(before)


def test_an_append_that_fails_midway_adds_nothing(stocked, run, monkeypatch):
    monkeypatch.setattr(writing, "BATCH_CELLS", 1)
    with pytest.raises(sqlmine.Error, match=r"(?i)unique|duplicate"):
        stocked.load(frame("FROM (VALUES (5), (6), (1)) t(id)"), table="t", append=True)
    assert run("SELECT id FROM t ORDER BY id") == [(1,), (2,)]


@only("mariadb")
@pytest.mark.parametrize("storage", ["MyISAM", "Aria"])
def test_a_table_without_transactions_takes_no_append(remote, run, storage):
    run(f"CREATE TABLE t (id INTEGER) ENGINE={storage}")
    with pytest.raises(sqlmine.Error, match=r"no transactions.*InnoDB"):
        remote.load(NEW, table="t", append=True)
    assert run("SELECT * FROM t") == []
    remote.load(NEW, table="t", replace=True)
    remote.load(NEW, table="t", append=True)
    assert run("SELECT * FROM t") == [(7,), (7,)]


@pytest.mark.parametrize(
    ("database", "query", "message"),
    [
        ("mariadb", f"SELECT 1 AS {'c' * 70}", "too long"),
        ("postgresql", f"SELECT 1 AS {'c' * 70}", "too long"),
        ("mariadb", 'SELECT 1 AS "ends in a space "', "column name"),
        ("mariadb", "SELECT repeat('x', 17000000) AS long", "lost|max_allowed_packet"),
    ],
)
def test_a_table_that_cannot_be_made_leaves_the_old_one(stocked, engine, run, query, message):
    before = contents(engine, run)
    with pytest.raises(sqlmine.Error, match=message):
        stocked.load(frame(query), table="t", replace=True)
    assert contents(engine, run) == before
    assert tables(engine) == sorted(before)


def test_a_parent_table_is_not_replaced(stocked, engine, run, database):
    run(
        "CREATE TABLE child (id INTEGER, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)",
        "INSERT INTO child VALUES (1)",
    )
    if database == "sqlite":
        run("PRAGMA foreign_keys = ON")
    before = contents(engine, run)
    with sqlmine.connect(engine) as db:
        with pytest.raises(sqlmine.Error, match='a foreign key of "child" refers to it'):
            db.load(NEW, table="T", replace=True)
        assert contents(engine, run) == before
        db.load(NEW, table="child", replace=True)
    assert contents(engine, run) == before | {"child": [(7,)]}


def test_a_view_never_follows_the_old_table(stocked, run, database):
    run("CREATE VIEW w AS SELECT id FROM t")
    if database == "postgresql":
        with pytest.raises(sqlmine.Error, match="view w depends on table t"):
            stocked.load(NEW, table="t", replace=True)
        assert run("SELECT id FROM w ORDER BY id") == [(1,), (2,)]
    else:
        stocked.load(NEW, table="t", replace=True)
        assert run("SELECT id FROM w") == [(7,)]
    with pytest.raises(sqlmine.Error, match="not an ordinary table"):
        stocked.load(NEW, table="w", replace=True)


@only("postgresql")
@pytest.mark.parametrize("table", ["whole", "piece"])
def test_partitions_are_not_replaced(remote, run, table):
    run(
        "CREATE TABLE whole (id INTEGER) PARTITION BY LIST (id)",
        "CREATE TABLE piece PARTITION OF whole DEFAULT",
        "INSERT INTO whole VALUES (1)",
    )
    with pytest.raises(sqlmine.Error, match="shares rows with"):
        remote.load(NEW, table=table, replace=True)
    assert run("SELECT id FROM whole") == [(1,)]


def test_results_whose_names_differ_by_an_accent_stay_apart(remote):
    remote.rules("orders", save="cafe", **MINING)
    remote.rules("orders", save="café", **OTHER_MINING)
    remote.drop("café")
    assert brief(remote.show("cafe")) == RULES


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
def test_the_callers_connections_keep_their_settings(stocked, engine, run, settings):
    before = [run(each) for each in settings]
    with sqlmine.connect(engine) as db:
        for change in CHANGES.values():
            change(db)
    assert engine.pool.checkedin() == 1
    assert [run(each) for each in settings] == before


@only("sqlite")
def test_an_unknown_database_needs_only_standard_sql(stocked, url, run, monkeypatch):
    monkeypatch.delitem(sessions._BY_DIALECT, "sqlite")
    with sqlmine.connect(url) as db:
        for name in ("save", "replace", "append"):
            CHANGES[name](db)
        assert brief(db.show("shop")) == {("e", "a", 1.0)}
    assert run("SELECT id FROM t ORDER BY id") == [(7,), (8,), (9,)]

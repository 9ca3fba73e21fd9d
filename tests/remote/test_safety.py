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
from tests.remote.shop import MINING, RULES, brief, contents, frame, only, tables, with_driver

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
def keyed(remote, run):
    run("CREATE TABLE t (id INTEGER PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)")
    return remote


@pytest.fixture
def stocked(keyed):
    keyed.rules("orders", save="shop", **MINING)
    return keyed


def test_a_change_is_seen_whole_and_reported_once(stocked, url, engine, run, database):
    """Others see what would remain if the process died, so look after every statement."""
    watched, states = sa.create_engine(with_driver(url)), []

    def look(connection, cursor, statement, *details):
        # On PostgreSQL, a reader waits from the first DROP until the COMMIT.
        last_steps = () if database == "postgresql" else ("DROP", "ALTER", "RENAME")
        if statement.lstrip().startswith(("CREATE", "INSERT", "DELETE", *last_steps)):
            states.append(contents(engine, run))

    token = signals.committed.set(reported := [])
    sa.event.listen(watched, "after_cursor_execute", look)
    db = sqlmine.connect(watched)
    for change in CHANGES.values():
        before = contents(engine, run)
        states.clear()
        change(db)
        after = contents(engine, run)
        assert after != before
        assert [state for state in states if state not in (before, after)] == []
        assert sorted(after) == tables(engine)
    db.sql("SELECT 1")
    db.close()
    watched.dispose()
    signals.committed.reset(token)
    assert reported == [
        'The result "shop" was saved',
        'The result "shop" was dropped',
        *(f'The table "{name}" was written' for name in ("t", "fresh", "t")),
    ]


def test_ctrl_c_before_the_last_step_leaves_no_trace(stocked, engine, run, monkeypatch):
    def interrupt(what):
        raise KeyboardInterrupt

    before = contents(engine, run)
    for module in (sessions.base, sessions.mariadb):
        monkeypatch.setattr(module, "committing", interrupt)
    for change in CHANGES.values():
        with pytest.raises(KeyboardInterrupt):
            change(stocked)
        assert contents(engine, run) == before
        assert tables(engine) == sorted(before)


@only("sqlite", "mariadb")
def test_ctrl_c_during_the_last_step_waits_for_its_outcome(keyed, engine, run):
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
def test_a_full_disk_leaves_the_old_table(keyed, engine, run):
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


@pytest.mark.slow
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


def test_an_append_that_fails_midway_adds_nothing(keyed, run, monkeypatch):
    monkeypatch.setattr(writing, "BATCH_CELLS", 1)
    with pytest.raises(sqlmine.Error, match=r"(?i)unique|duplicate"):
        keyed.load(frame("FROM (VALUES (5), (6), (1)) t(id)"), table="t", append=True)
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
def test_a_table_that_cannot_be_made_leaves_the_old_one(keyed, engine, run, query, message):
    before = contents(engine, run)
    with pytest.raises(sqlmine.Error, match=message):
        keyed.load(frame(query), table="t", replace=True)
    assert contents(engine, run) == before
    assert tables(engine) == sorted(before)


def test_a_parent_table_is_not_replaced(keyed, engine, run, database):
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


def test_a_view_never_follows_the_old_table(keyed, run, database):
    run("CREATE VIEW w AS SELECT id FROM t")
    if database == "postgresql":
        with pytest.raises(sqlmine.Error, match="view w depends on table t"):
            keyed.load(NEW, table="t", replace=True)
        assert run("SELECT id FROM w ORDER BY id") == [(1,), (2,)]
    else:
        keyed.load(NEW, table="t", replace=True)
        assert run("SELECT id FROM w") == [(7,)]
    with pytest.raises(sqlmine.Error, match="not an ordinary table"):
        keyed.load(NEW, table="w", replace=True)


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


@only("sqlite")
def test_an_unknown_database_needs_only_standard_sql(stocked, url, run, monkeypatch):
    monkeypatch.delitem(sessions._BY_DIALECT, "sqlite")
    with sqlmine.connect(url) as db:
        for name in ("save", "replace", "append"):
            CHANGES[name](db)
        assert brief(db.show("shop")) == {("e", "a", 1.0)}
    assert run("SELECT id FROM t ORDER BY id") == [(7,), (8,), (9,)]

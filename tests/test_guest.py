"""sqlmine among other code: threads, the caller's settings, and other processes."""

import gc
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

import sqlmine
from tests.conftest import LAUNCHER

PAIRS = [["a", "b"], ["a", "b"], ["c", "d"], ["c", "d"]]
ORDERS = (
    "SELECT range // 4 AS basket, 'aAbcde'[1 + range * range % 11 // 2] AS item FROM range(400)"
)
SAMPLES = "SELECT range AS x, hash(range) % 5 AS z, ['p', 'q'][1 + range // 30] AS y FROM range(60)"


def test_threads_get_their_own_answers(db):
    db.rules(PAIRS, min_count=2, save="shop")
    model = db.fit(sqlmine.KNN(1), SAMPLES, label="y", features=["x"])
    items = list("abcd" * 6)

    def ask(item):
        offers = db.recommend("shop", have=[item])
        guess = model.predict(f"SELECT {50 * (item > 'b')} AS x").to_pandas()["predicted"][0]
        return offers.rows()[0]["item"], guess

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(ask, items))
    assert answers == [("b", "p"), ("a", "p"), ("d", "q"), ("c", "q")] * 6


def scratch_objects(connection):
    return len(connection.execute("FROM (SHOW TABLES) WHERE name LIKE '_sqlmine%'").fetchall())


def test_a_discarded_result_frees_its_tables():
    connection = duckdb.connect()
    with sqlmine.connect(connection) as db:
        db.rules(PAIRS, min_count=2, save="shop")
        gc.disable()  # nothing may depend on a collection
        try:
            for _ in range(3):
                db.recommend("shop", have=["a"]).rows()
                db.itemsets(PAIRS, min_count=1).limit(1).rows()
                db.fit(sqlmine.NaiveBayes(), SAMPLES, label="y").predict(SAMPLES).rows()
                db.fit(sqlmine.KNN(1), SAMPLES, label="y").evaluate()
            db.list()
            assert scratch_objects(connection) == 0
        finally:
            gc.enable()


def test_what_is_still_in_use_stays(db):
    first = db.itemsets(PAIRS, min_count=2).limit(1)
    relation = db.rules(PAIRS, min_count=2).relation.filter("count = 2")
    derived = db.itemsets(db.itemsets(PAIRS, min_count=2), item="items", min_count=2)
    gc.collect()
    db.list()
    assert first.rows()[0]["items"] == ["a"]
    assert len(relation.fetchall()) == 4
    assert len(derived.rows()) == 4


def answers(db):
    rules = db.rules("orders", min_support=0.05, min_confidence=0.3, measures="all", save="shop")
    return (
        rules.rows(),
        rules.relation.fetchall(),
        db.show("shop").rows(),
        db.itemsets("samples", layout="attributes", features=["x", "y"], min_count=2).rows(),
        db.recommend("shop", "orders").rows(),
        db.fit(sqlmine.NaiveBayes(), "samples", label="y").predict("samples").rows(),
    )


@pytest.mark.parametrize("scope", ["SESSION", "GLOBAL"])
def test_the_callers_settings_neither_change_nor_change_the_results(scope):
    def connected():
        connection = duckdb.connect(config={"threads": 1})
        connection.execute(f"CREATE TABLE orders AS {ORDERS}; CREATE TABLE samples AS {SAMPLES}")
        return connection

    unusual = connected()
    for setting in [
        "preserve_insertion_order = false",
        "integer_division = true",
        "default_order = 'desc'",
        "default_null_order = 'nulls_first'",
        "default_collation = 'nocase'",
    ]:
        unusual.execute(f"SET {scope} {setting}")
    settings = "SELECT name, value FROM duckdb_settings() ORDER BY name"
    before = unusual.execute(settings).fetchall()
    with sqlmine.connect(unusual) as db, sqlmine.connect(connected()) as usual:
        assert answers(db) == answers(usual)
        assert unusual.execute(settings).fetchall() == before
        # The caller's own SQL means what it means to the caller.
        assert db.sql("SELECT 7 / 2 AS half").rows() == [{"half": 3}]
        halves = "SELECT range / 2 AS basket, range % 2 AS item FROM range(4)"
        assert len(db.itemsets(halves, min_count=2)) == 3
    unusual.execute(f"SET {scope} default_order = 'asc'")
    assert unusual.execute("FROM range(2) ORDER BY 1").fetchall() == [(0,), (1,)]


LIMITS = (
    "SELECT name, value FROM duckdb_settings() WHERE name SIMILAR TO '(memory|thr|temp_d|stor).*'"
)


@pytest.mark.parametrize("read_only", [False, True])
def test_limits_do_not_reach_the_callers_connection_to_the_same_file(read_only, tmp_path):
    duckdb.connect(path := tmp_path / "shop.duckdb").close()
    with duckdb.connect(path, read_only=read_only) as theirs:
        theirs.execute("SET memory_limit = '500MB'")
        before = theirs.execute(LIMITS).fetchall()
        with sqlmine.connect(path, read_only=read_only, memory_limit="200MiB", threads=1) as db:
            assert dict(map(dict.values, db.sql(LIMITS)))["memory_limit"] == "200.0 MiB"
            assert theirs.execute(LIMITS).fetchall() == before
        assert theirs.execute(LIMITS).fetchall() == before


def test_a_later_connection_is_not_left_with_our_limit_or_a_deleted_folder(tmp_path):
    with duckdb.connect(path := tmp_path / "shop.duckdb") as plain:
        usual = dict(plain.execute(LIMITS).fetchall())
    with sqlmine.connect(path, read_only=True, memory_limit="200MiB"):
        theirs = duckdb.connect(path, read_only=True)
    left = dict(theirs.execute(LIMITS).fetchall())
    assert left["memory_limit"] == usual["memory_limit"]
    assert Path(left["temp_directory"]).parent.is_dir()


@contextmanager
def held_by_another_process(path, seconds=60):
    script = "import duckdb, sys, time; c = duckdb.connect(sys.argv[1]); print(flush=True); "
    command = [sys.executable, "-c", f"{script}time.sleep({seconds})", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        yield
        holder.kill()


def test_a_locked_file_is_waited_for(tmp_path):
    with held_by_another_process(path := tmp_path / "shop.duckdb", seconds=1.5):
        with pytest.raises(sqlmine.Error, match="in use by another program"):
            sqlmine.connect(path, wait=0)
        with sqlmine.connect(path) as db:
            assert db.load("SELECT 1", table="t").rows()[0]["rows"] == 1


def test_connecting_keeps_the_callers_lock(tmp_path):
    script = "import duckdb, sys; duckdb.connect(sys.argv[1])"
    with duckdb.connect(path := tmp_path / "shop.duckdb"):
        sqlmine.connect(path).close()
        other = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert "Could not set lock" in other.stderr


def test_mining_a_file_needs_no_database(cli, tmp_path):
    (tmp_path / "a.csv").write_text("basket,item\n1,a\n1,b\n")
    with held_by_another_process(tmp_path / "sqlmine.duckdb"):
        assert "2 rows" in cli("rules", "a.csv", "--min-count", 1).stdout


def test_writers_take_turns_at_a_new_file(tmp_path):
    sources = {"a": "SELECT 1", "b": "SELECT 2", "bad": "FROM absent", "c": "SELECT 3"}
    command = [sys.executable, LAUNCHER, "load", "--db", "new.duckdb", "--table"]
    writers = [subprocess.Popen([*command, *job], cwd=tmp_path) for job in sources.items()]
    assert [writer.wait() for writer in writers] == [0, 0, 1, 0]
    with duckdb.connect(tmp_path / "new.duckdb") as client:
        assert client.execute("SHOW TABLES").fetchall() == [("a",), ("b",), ("c",)]


@pytest.mark.parametrize(
    "target",
    [
        "user=ann password=Sekr3t dbname=shop",
        "host=/x password = 'Sekr3t too'",
        "Server=db;Uid=ann;Pwd=Sekr3t",
        "ann:Sekr3t@db/shop",
        "postgresql:/ann:Sekr3t@db/shop",
    ],
)
def test_a_connection_string_is_no_file_name(target, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(sqlmine.Error, match="connection string") as raised:
        sqlmine.connect(target)
    assert "Sekr3t" not in str(raised.value)
    assert not list(tmp_path.iterdir())


def test_the_template_cache_may_vanish(tmp_path):
    script = (
        "import shutil, sqlmine, sys; db = sqlmine.connect(); shutil.rmtree(sys.argv[1]); "
        "print(len(db.itemsets([['a']], min_count=1)))"
    )
    (folder := tmp_path / "temporary").mkdir()
    done = subprocess.run(
        [sys.executable, "-c", script, folder],
        env={"TMPDIR": str(folder), "PYTHONPATH": str(LAUNCHER.parent)},
        capture_output=True,
        text=True,
    )
    assert (done.stdout, done.stderr) == ("1\n", "")

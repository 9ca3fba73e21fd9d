"""Ctrl-C, kill -9 and a full disk, in real processes, leave everything as it was."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import duckdb
import pytest

import sqlmine
from tests.conftest import LAUNCHER

SLOW = "SELECT md5(repeat(range::VARCHAR, 1000)) AS id FROM range(10000000)"
LARGE = "SELECT md5(range::VARCHAR) AS id FROM range(300000)"
# 2^17 itemsets take a moment to store.
SAVE = ["itemsets", "SELECT 1 AS basket, range AS item FROM range(17)", "--min-count", "1"]
# And so do a million explained predictions.
NEW_ROWS = "SELECT 'a' AS id, md5(range::VARCHAR) AS remark FROM range(1000000)"
PREDICT = ["predict", "model", NEW_ROWS, "--explain"]


def jobs(query):
    """Each job's arguments, and how the statement starts that does its writing."""
    return {
        "save": ([*SAVE, "--save", "shop"], 'CREATE TABLE "_sqlmine"."shop__itemsets"'),
        "replace": (["load", query, "--table", "mine", "--replace"], "CREATE OR REPLACE TABLE"),
        "append": (["load", query, "--table", "mine", "--append"], "INSERT INTO"),
        "into": ([*PREDICT, "--into", "mine", "--replace"], "CREATE OR REPLACE TABLE"),
        "output": (["sql", f"SELECT *, 1 AS n FROM ({query})", "--output", "out.csv"], "COPY"),
    }


def contents(folder):
    with duckdb.connect(folder / "sqlmine.duckdb", read_only=True) as client:
        names = client.execute("SELECT schema, name FROM (SHOW ALL TABLES)").fetchall()
        rows = {name: client.execute(f"FROM {schema}.{name}").fetchall() for schema, name in names}
    return rows, (folder / "out.csv").read_text()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    with sqlmine.connect(folder / "sqlmine.duckdb") as db:
        db.load("SELECT 'kept' AS id", table="mine")
        samples = "SELECT unnest(['a', 'b']) AS id, unnest(['x', 'y']) AS kind"
        db.fit(sqlmine.NaiveBayes(), samples, label="kind", features=["id"], save="model")
        db.rules([["a", "b"], ["a", "b"]], min_count=1, save="shop").write(folder / "out.csv")
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


def start(arguments, folder, **options):
    environment = os.environ | {"SQLMINE_DB": "sqlmine.duckdb", "TMPDIR": str(folder.parent)}
    return subprocess.Popen(
        [sys.executable, LAUNCHER, *arguments],
        cwd=folder,
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("job", jobs(SLOW))
@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_signal_while_writing(job, stop, status, folder, original):
    arguments, writing = jobs(SLOW)[job]
    with start([*arguments, "--show-sql"], folder) as process:
        try:
            assert any(line.startswith(writing) for line in process.stderr)
            if any(SLOW in each for each in arguments):
                time.sleep(0.1)  # into the statement, which would take minutes
            process.send_signal(stop)
            assert process.wait(timeout=30) == status
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()
    assert contents(folder) == contents(original)
    if stop == signal.SIGINT:
        assert names(folder) == names(original)


@pytest.mark.parametrize("job", [["load", "--table", "t"], ["sql", "--output", "new.csv"]])
def test_sigterm_cleans_up(job, tmp_path):
    (folder := tmp_path / "work").mkdir()
    with start([*job, SLOW, "--show-sql"], folder) as process:
        assert any("md5" in line for line in process.stderr)
        time.sleep(0.1)
        process.terminate()
        assert process.wait(timeout=30) == 143
    assert names(folder) == []
    assert not list(tmp_path.glob("sqlmine-*"))


@pytest.mark.parametrize("job", ["save", "replace", "append", "into"])
def test_the_status_is_true_after_a_signal_at_the_commit(job, folder, original):
    arguments = jobs("SELECT 'new' AS id")[job][0]
    arguments = [each.replace("1000000", "10").replace("17", "3") for each in arguments]
    with start([*arguments, "--show-sql", "--threads", "1"], folder) as run:
        assert any(line.startswith("COMMIT") for line in run.stderr)
        run.send_signal(signal.SIGINT)
        run.communicate()
    assert run.returncode == 0
    assert contents(folder) != contents(original)


def test_a_command_that_fails_after_storing_says_so(folder):
    statements = f"CREATE TABLE first AS SELECT 1; COMMIT; CREATE TABLE second AS {SLOW}"
    with start(["sql", f"BEGIN; {statements}", "--show-sql"], folder) as process:
        assert any("md5" in line for line in process.stderr)
        process.terminate()
        assert "did not finish" in process.communicate(timeout=30)[1]
    assert process.returncode == 3
    assert "first" in contents(folder)[0]


def disk_of(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("job", jobs(LARGE))
def test_a_full_disk(job, folder, original):
    process = start(jobs(LARGE)[job][0], folder, preexec_fn=disk_of(100_000))
    _, errors = process.communicate()
    assert (process.returncode, errors[:7], errors.count("\n")) == (1, "Error: ", 1), errors
    assert contents(folder) == contents(original)
    assert not [name for name in names(folder) if name.startswith(".")]


@pytest.mark.parametrize("size", [1000, 100_000])
def test_a_full_disk_leaves_no_new_database(size, folder, original):
    arguments = ["load", LARGE, "--table", "t", "--db", "new.duckdb"]
    process = start(arguments, folder, preexec_fn=disk_of(size))
    _, errors = process.communicate()
    assert (process.returncode, errors[:7]) == (1, "Error: "), errors
    assert names(folder) == names(original)

"""The commands for tables and saved results, their output, and their exit statuses."""

import csv
import io
import json
import os
import pty
import sqlite3
import subprocess
import sys
from contextlib import suppress

import duckdb
import pandas as pd
import pytest

from tests.conftest import LAUNCHER

SALES = "id,item\n1,a\n1,b\n2,a\n2,b\n3,c\n"
LONG = ["--basket", "id", "--item", "item", "--min-count", "2"]


def as_json(done):
    return json.loads(done.stdout, parse_constant=pytest.fail)


def test_load_save_list_show_drop(cli, tmp_path):
    (tmp_path / "sales.csv").write_text(SALES)
    assert "5 rows" in cli("load", "sales.csv").stderr
    cli("load", "-", "--table", "sales", "--append", stdin="ITEM;id\n007;4\n")
    cli("rules", "sales", *LONG, "--save", "shop")
    [saved] = as_json(cli("list", "--format", "json"))
    assert (saved["name"], saved["kind"]) == ("shop", "rules")
    shown = as_json(cli("show", "shop", "--format", "json"))
    assert [(r["antecedent"], r["support"], r["conviction"]) for r in shown] == [
        (["a"], 0.5, None),
        (["b"], 0.5, None),
    ]
    cli("drop", "shop")
    assert "shop" in cli("show", "shop", status=1).stderr
    assert "007" in cli("sql", "FROM sales WHERE id = 4; -- the last").stdout


def test_only_the_table_is_cut_short(cli):
    assert "First 20 of 30 rows" in cli("sql", "FROM range(30)").stdout
    assert len(cli("sql", "FROM range(30)", "--format", "csv").stdout.splitlines()) == 31
    assert len(as_json(cli("sql", "FROM range(30)", "--format", "json", "--limit", 3))) == 3


def test_items_read_back_from_every_format(db, tmp_path):
    items = sorted(["a,b", "o'x", "007", "7", 'é"\n'])
    result = db.itemsets([items, items], min_count=2, maximal=True)
    for suffix in ("csv", "json", "parquet"):
        result.write(tmp_path / f"out.{suffix}")
    assert json.loads(pd.read_csv(tmp_path / "out.csv")["items"][0]) == items
    assert json.loads((tmp_path / "out.json").read_bytes())[0]["items"] == items
    assert list(pd.read_parquet(tmp_path / "out.parquet")["items"][0]) == items


def test_json_is_strictly_valid(db, tmp_path):
    path = tmp_path / "out.json"
    db.sql("SELECT 'inf'::DOUBLE AS a, ['nan'::DOUBLE] AS a").write(path)
    assert json.loads(path.read_text()) == [{"a": None, "a_1": [None]}]
    db.sql("""SELECT {'x': [1.5, '-inf'::DOUBLE], 'y': '",NaN,'} AS s, NULL::FLOAT[] AS n""").write(
        path
    )
    assert json.loads(path.read_text()) == [{"s": {"x": [1.5, None], "y": '",NaN,'}, "n": None}]
    db.sql("SELECT 1 WHERE false").write(path)
    assert json.loads(path.read_text()) == []


def test_formulas_are_escaped_in_csv(cli):
    query = """SELECT unnest(['=1+1', '@x', '+a', '-2+3', '-2', 'a=']) AS "=c", -1 AS n"""
    rows = list(csv.reader(io.StringIO(cli("sql", query, "--format", "csv").stdout)))
    assert [row[0] for row in rows] == ["'=c", "'=1+1", "'@x", "'+a", "'-2+3", "-2", "a="]
    assert rows[1][1] == "-1"


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_data_cannot_steer_a_terminal(form, tmp_path):
    title = "\x1b]owned\x07\x9b"
    (tmp_path / "a.csv").write_text(f"{title}\nid,item\n1,[bold]x{title}\n2,[BOLD]x{title}\n")
    screen, terminal = pty.openpty()
    command = [sys.executable, LAUNCHER, "itemsets", "a.csv", *LONG[:-1], "1", "--format", form]
    subprocess.run(command, cwd=tmp_path, stdout=terminal, stderr=terminal, check=True, timeout=60)
    shown = b""
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as file, suppress(OSError):  # Linux's end of file
        while chunk := file.read(4096):
            shown += chunk
    assert "[bold]x" in shown.decode()
    assert not any(control in shown.decode() for control in ("\x1b]", "\x07", "\x9b"))


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["rules", "-", *LONG], 0),
        (["list"], 0),
        (["sql", "SET threads = 1; SELECT 1"], 0),
        (["drop", "absent"], 1),
        (["load", "absent\x1b[2J.csv"], 1),
        (["rules", "-", "--save", "shop"], 1),
        (["rules", "-", *LONG, "--output", "out.txt"], 1),
        (["sql", "SELEC 1"], 1),
        (["load", "-", "--table", "t", "--db", "absent/a.duckdb"], 1),
        (["rules", "-", "--min-count", "many"], 2),
        (["mine"], 2),
    ],
)
def test_a_command_that_stores_nothing_creates_no_file(arguments, status, cli, tmp_path):
    done = cli(*arguments, status=status, stdin=SALES)
    assert not list(tmp_path.iterdir())
    if status == 1:
        assert (done.stdout, done.stderr[:7]) == ("", "Error: ")
        assert len(done.stderr.splitlines()) <= 2
        assert "\x1b" not in done.stderr


@pytest.mark.parametrize("statement", ["CREATE MACRO m() AS 1", "CREATE SCHEMA s"])
def test_a_new_database_that_holds_anything_is_kept(statement, cli, tmp_path):
    cli("sql", f"{statement}; FROM absent", status=1)
    assert (tmp_path / "sqlmine.duckdb").exists()


def test_a_locked_database(cli, tmp_path):
    with duckdb.connect(tmp_path / "sqlmine.duckdb"):
        assert "in use by another program" in cli("list", status=1).stderr
    with duckdb.connect(tmp_path / "sqlmine.duckdb", read_only=True):
        cli("list")
        assert "in use" in cli("load", "SELECT 1", "--table", "t", status=1).stderr


def test_a_foreign_file_is_left_alone(cli, tmp_path):
    (other := sqlite3.connect(path := tmp_path / "other.db")).execute("CREATE TABLE t (a)")
    other.close()
    before = path.read_bytes()
    assert "sqlite:///" in cli("load", "FROM t", "--table", "u", "--db", path, status=1).stderr
    assert path.read_bytes() == before


def shell(script, folder):
    program = f'sqlmine() {{ "{sys.executable}" "{LAUNCHER}" "$@"; }}; set -o pipefail; '
    return subprocess.run(["bash", "-c", program + script], cwd=folder, capture_output=True)


def test_standard_input_is_not_written_over(tmp_path):
    (path := tmp_path / "a.csv").write_text(SALES)
    done = shell(f"sqlmine rules - {' '.join(LONG)} --output a.csv < a.csv", tmp_path)
    assert (done.returncode, path.read_text()) == (1, SALES)


def test_a_reader_may_stop_early(tmp_path):
    done = shell("sqlmine sql 'FROM range(100000)' --format csv | head -1", tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"range\n", b"")


def test_an_ascii_terminal(tmp_path):
    done = shell("PYTHONIOENCODING=ascii sqlmine sql 'SELECT chr(233)'", tmp_path)
    assert (done.returncode, b"\\xe9" in done.stdout) == (0, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_full_standard_output(tmp_path):
    done = shell("sqlmine sql 'SELECT 1' > /dev/full", tmp_path)
    assert done.returncode == 1
    assert done.stderr == b"Error: Cannot write to standard output: No space left on device.\n"

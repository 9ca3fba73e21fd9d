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
    cli("sql", f"{statement}; FROM absent", status=3)
    assert (tmp_path / "sqlmine.duckdb").exists()


def test_readers_share_a_database(cli, tmp_path):
    cli("load", "SELECT 7 AS n", "--table", "t")
    with duckdb.connect(tmp_path / "sqlmine.duckdb", read_only=True):
        assert "7" in cli("sql", "FROM t").stdout


def test_every_where_holds(cli):
    conditions = ["--where", "id < 3 -- the early ones", "--where", "item = 'b' OR item = 'c'"]
    found = as_json(cli("itemsets", "-", *LONG, *conditions, "--format", "json", stdin=SALES))
    assert [(row["items"], row["support"]) for row in found] == [(["b"], 1)]


@pytest.mark.parametrize(
    "arguments",
    [
        ["rules", "t", "--by", "a", "--by", "b"],
        ["fit", "knn", "t", "--metric", "cosine", "--label", "y", "--metric=manhattan"],
        ["report", "shop", "--output", "a.html", "--output", "b.html"],
    ],
)
def test_no_option_is_dropped(arguments, cli):
    repeated = next(each for each in arguments if each.startswith("--"))
    assert f"{repeated} takes one value" in cli(*arguments, status=2).stderr


def test_help_has_headings_with_the_everyday_options_first(cli):
    page = cli("rules", "--help").stdout
    order = ["Everyday options:", "--min-count", "Choosing results:", "Reading files:", "--sheet"]
    assert sorted(order, key=page.index) == order


def test_patterns_are_not_expanded_on_windows(tmp_path):
    script = (
        "import os, sqlmine.cli, sqlmine.database, typer.core, types; "
        "typer.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'}); sqlmine.cli.main()"
    )
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text(SALES)
    command = [sys.executable, "-c", script, "load", "*.csv", "--table", "t"]
    environment = {"PYTHONPATH": str(LAUNCHER.parent)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "10 rows" in done.stderr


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
    assert (done.returncode, done.stdout.splitlines()[1:3]) == (0, [b"--------", b"\\xe9"])


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_full_standard_output(tmp_path):
    done = shell("sqlmine sql 'SELECT 1' > /dev/full", tmp_path)
    assert done.returncode == 1
    assert done.stderr == b"Error: Cannot write to standard output: No space left on device.\n"

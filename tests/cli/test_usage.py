"""Wrong usage and odd surroundings get a plain message, and a status that is true."""

import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from sqlmine.cli import application
from tests.conftest import LAUNCHER

URL = "postgresql://ana:S3cr3tPw@db.invalid/shop"


def usage_error(*arguments):
    done = CliRunner().invoke(application(arguments[0]), arguments, prog_name="sqlmine")
    assert done.exit_code == 2
    return done.output


@pytest.mark.parametrize("before", [[], ["list"], ["list", "--limit"], ["fit"]])
def test_a_usage_error_hides_a_password(before):
    assert "ana:***@" in usage_error(*before, URL)


def test_a_flag_is_not_taken_for_a_value():
    assert "--save=--limit" in usage_error("rules", "x.csv", "--save", "--limit")


def test_options_go_after_the_command():
    assert "after the command" in usage_error("--db", "x", "list")


def test_a_transaction_that_is_left_open_is_an_error(cli):
    assert "COMMIT" in cli("sql", "BEGIN; CREATE TABLE t AS SELECT 1", status=1).stderr


def test_a_temporary_table_is_not_stored(cli):
    cli("sql", "CREATE TEMP TABLE z AS SELECT 1; INSERT INTO z VALUES (2); SELECT nope", status=1)


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
def test_a_closed_standard_output_is_an_error(tmp_path):
    command = ["sh", "-c", '"$@" >&-', "sh", sys.executable, LAUNCHER, "list", "--db", ":memory:"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: Cannot write to standard output")


def test_ctrl_c_during_the_imports_is_quiet():
    program = """
import signal, sys
def stop(event, details):
    if event == "import" and details[0] == "typer":
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(stop)
from sqlmine.cli import main
main()
"""
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, cwd=LAUNCHER.parent, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")

"""What must hold where Spark is not running, or not installed."""

import subprocess
import sys

import pytest

import sqlmine
from sqlmine.engine.templates import environment


def test_both_dialects_define_the_same_macros():
    def signatures(dialect):
        shared = environment(dialect).globals
        return {name: getattr(macro, "arguments", None) for name, macro in shared.items()}

    assert signatures("spark") == signatures("duckdb")


def test_a_missing_extra_is_named():
    program = "import sys; sys.modules['pyspark'] = None; from sqlmine.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", program, "list", "--db", "sc://127.0.0.1:1"],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "pip install 'sqlmine[spark]'" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_cluster_sets_its_own_resources():
    with pytest.raises(sqlmine.Error, match="the cluster sets --threads"):
        sqlmine.connect("sc://127.0.0.1:1", threads=2)

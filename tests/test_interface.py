"""The Python interface as an editor, a type checker and `help` see it."""

import ast
import doctest
import inspect
import pydoc
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib import import_module

import pytest

import sqlmine
from tests.conftest import LAUNCHER

ROOT = LAUNCHER.parent
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted(ROOT.glob("sqlmine/**/*.py"))
}


def test_the_public_names_are_shown():
    assert dir(sqlmine) == sorted(sqlmine.__all__)
    page = pydoc.render_doc(sqlmine, renderer=pydoc.plaintext)
    assert all(text in page for text in ("class Database", "connect(", "min_support:"))


def test_a_method_shows_its_options():
    parameters = inspect.signature(sqlmine.Database.rules).parameters
    assert parameters["correction"].default == "bonferroni"
    assert parameters["correction"].annotation == 'Literal["bonferroni", "bh", "none"]'
    assert "min_lift: The least lift." in sqlmine.Database.rules.__doc__


def test_docstring_examples_run():
    with sqlmine.connect() as db:
        db.demo()
        names = {"db": db, "sqlmine": sqlmine}
        outcomes = [
            doctest.testmod(import_module(name), extraglobs=names)
            for name, path in MODULES.items()
            if ">>>" in path.read_text(encoding="utf-8")
        ]
    assert sum(outcome.attempted for outcome in outcomes) > 10
    assert sum(outcome.failed for outcome in outcomes) == 0


PROGRAM = """\
import sqlmine
db = sqlmine.connect()
db.rules("t", basket=["a", "b"], item="i", min_support=0.1, where=["x", "y"], containing=7)
db.fit(sqlmine.KNN(k=3), "t", label="y").predict("u", explain=True).to_arrow()
db.rules("t", min_suport=0.1)
db.itemsets("t", layout="longg")
db.recommend("shop", top="many")
sqlmine.conect()
"""


@pytest.mark.slow
def test_a_misspelt_option_is_a_type_error(tmp_path):
    pytest.importorskip("mypy")
    (program := tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", program]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    blamed = [line.split(":")[1] for line in report.splitlines() if ": error:" in line]
    assert blamed == ["5", "6", "7", "8"], report


def test_no_module_imports_one_that_imports_it():
    """Lazy imports count too. A package's own `__init__` may gather its modules."""
    imports = {}
    for name, path in MODULES.items():
        found = set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module in MODULES:
                inner = [f"{node.module}.{each.name}" for each in node.names]
                found |= {each if each in MODULES else node.module for each in inner}
        imports[name] = found - {name}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("sqlmine.engine.base") < order.index("sqlmine.database")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"item": ["a", "b"]}, "--item takes one value"),
        ({"non_redundant": "no"}, "True or False"),
        ({"top": 10**30}, "too large"),
        ({"min_suport": 1}, 'Did you mean "min_support"'),
    ],
)
def test_a_wrong_value_is_named(options, message, db):
    with pytest.raises(sqlmine.Error, match=message):
        db.rules([["a", "b"]], **options)

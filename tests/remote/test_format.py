"""Results saved in format 1 open whole, and give the same answers.

sqlmine 0.1.0 wrote fixtures/version1.sqlite.gz, and gave the answers in fixtures/version1.json.
"""

import gzip
import json
import math
from pathlib import Path

import pytest
import sqlalchemy as sa

import sqlmine
from sqlmine.store import FORMAT_VERSION
from tests.remote.shop import BASKETS, RULES, brief, tables

FIXTURES = Path(__file__).parent / "fixtures"
ANSWERS = json.loads((FIXTURES / "version1.json").read_text())
NEW_ROWS = "SELECT 1 AS size, 'red' AS colour UNION ALL SELECT 4, 'blue' UNION ALL SELECT 8, 'blue'"


@pytest.fixture
def version1(url, engine, database, tmp_path):
    path = tmp_path / ("shop.db" if database == "sqlite" else "old.db")
    path.write_bytes(gzip.decompress((FIXTURES / "version1.sqlite.gz").read_bytes()))
    if database != "sqlite":
        with sa.create_engine(f"sqlite:///{path}", poolclass=sa.NullPool).connect() as old:
            copy_tables(old, engine)
    return url


def copy_tables(old, engine):
    """As that release made them on a server: in its default storage, and marked by a comment."""
    found = sa.MetaData()
    found.reflect(old)
    with engine.connect() as new:
        for table in found.tables.values():
            columns = [sa.Column(c.name, c.type.as_generic()) for c in table.columns]
            is_public = table.name.endswith(("_rules", "_itemsets"))
            comment = "Made by sqlmine" if is_public else None
            copy = sa.Table(table.name, sa.MetaData(), *columns, comment=comment)
            copy.create(new)
            rows = [
                {name: None if value == math.inf else value for name, value in row.items()}
                for row in old.execute(table.select()).mappings()
            ]
            new.execute(copy.insert(), rows)


def assert_same_answers(db):
    found = {name: db.show(name) for name in ("shop", "sets")}
    found["recommend"] = db.recommend("shop", have=["e"], no_bestsellers=True)
    found |= {name: db.predict(name, NEW_ROWS) for name in ("near", "window", "bayes")}
    for name, rows in ANSWERS.items():
        for row, wanted in zip(found[name], rows, strict=True):
            for column, value in wanted.items():
                assert row[column] == pytest.approx(value)


def test_format_1_opens_and_is_marked_only_by_a_save(version1, engine, run):
    with sqlmine.connect(version1, read_only=True) as db:
        assert_same_answers(db)
    assert run("SELECT version FROM _sqlmine_format") == [(1,)]
    with sqlmine.connect(version1) as db:
        db.rules([*map(list, BASKETS)], min_support=0.6, min_confidence=0.75, save="beside")
        assert run("SELECT version FROM _sqlmine_format") == [(FORMAT_VERSION,)]
        assert brief(db.show("beside")) == RULES
        assert_same_answers(db)
        db.drop("shop")
    assert [name for name in tables(engine) if name.startswith("shop")] == []

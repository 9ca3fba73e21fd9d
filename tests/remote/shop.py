"""What the tests of other databases share."""

import duckdb
import pytest
import sqlalchemy as sa

DATABASES = ["sqlite", "postgresql", "mariadb"]
BASKETS = ["abe", "ace", "bc", "abce", "acd"]
MINING = {"basket": "basket", "item": "item", "min_support": 0.6, "min_confidence": 0.75}
RULES = {("a", "c", 0.75), ("c", "a", 0.75), ("a", "e", 0.75), ("e", "a", 1.0)}


def only(*databases):
    return pytest.mark.parametrize("database", databases)


def with_driver(url):
    url = url.replace("postgresql:", "postgresql+psycopg:")
    return url.replace("mariadb:", "mariadb+pymysql:")


def brief(rules):
    return {(*r["antecedent"], *r["consequent"], r["confidence"]) for r in rules}


def tables(engine, schema=None):
    """All of them, sqlmine's own included."""
    return sorted(sa.inspect(engine).get_table_names(schema))


def frame(query):
    return duckdb.sql(query).to_arrow_table()


def contents(engine, run):
    """Every row of every table, but for those that a change is still building."""
    names = [name for name in tables(engine) if not name.startswith("_sqlmine_new_")]
    return {name: sorted(run(f"SELECT * FROM {name}"), key=repr) for name in names}

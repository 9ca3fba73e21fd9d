import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import sqlmine

ORDERS = "'orders', order_id, product"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A file with the macros, random baskets with repeats and gaps, and saved rules."""
    chance = random.Random(1)
    names = [*"abcdefg", "o'x", "007", " ", None]
    lines = [(n or None, i) for n in range(1500) for i in chance.choices(names, k=n % 9 + 1)]
    path = tmp_path_factory.mktemp("macros") / "shop.duckdb"
    with duckdb.connect(path) as connection, sqlmine.connect(connection) as db:
        connection.execute(
            "CREATE TABLE orders AS SELECT unnest(?) AS order_id, unnest(?) AS product",
            [*map(list, zip(*lines, strict=True))],
        )
        db.install()
        db.rules(
            "orders",
            basket="order_id",
            item="product",
            min_count=40,
            min_confidence=0.2,
            save="saved",
        )
    return path


@pytest.fixture(scope="module")
def installed(shop, tmp_path_factory):
    with sqlmine.connect(shutil.copy(shop, tmp_path_factory.mktemp("copy"))) as db:
        yield db


def client(*arguments, stdin=None):
    program = shutil.which("duckdb", path=Path(sys.executable).parent) or shutil.which("duckdb")
    if program is None:
        pytest.skip("the duckdb program is not installed")
    command = [program, "-json", "-bail", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("job", "options"),
    [
        ("itemsets", {"min_count": 5}),
        ("itemsets", {"min_support": 0.05, "max_length": 1}),
        ("itemsets", {"min_support": 1e-05, "max_length": 3}),
        ("rules", {"min_support": 0.01}),
        ("rules", {"min_count": 9, "min_confidence": 0.1, "min_lift": 1.5, "max_consequent": 2}),
        ("rules", {"min_count": 20, "min_confidence": 0, "max_length": 2}),
    ],
)
def test_mining_equals_the_main_path(installed, job, options):
    expected = getattr(installed, job)("orders", basket="order_id", item="product", **options)
    arguments = ", ".join(f"{name} := {value}" for name, value in options.items())
    found = installed.sql(f"FROM apriori_{job}({ORDERS}, {arguments})")
    assert found.rows() == expected.rows() != []
    assert found.relation.types == expected.relation.types


@pytest.mark.parametrize("have", [["a"], ["a", "007", "a"], ["b", "c", "d"]])
def test_recommending_equals_the_main_path(installed, have):
    found = installed.sql(f"FROM apriori_recommend('saved_rules', {have})").rows()
    assert found == installed.recommend("saved", have=have).rows() != []


@pytest.mark.parametrize("spelling", ["{}", "{}::DOUBLE"])
def test_thresholds_are_exact_and_items_keep_their_type(installed, spelling):
    # The names are those of the macros' own steps. In doubles, 0.07 * 100 is above 7.
    installed.sql(
        "CREATE OR REPLACE TABLE lines AS SELECT n::VARCHAR AS item, unnest(CASE WHEN n < 7 "
        "THEN [-1, 2] WHEN n < 10 THEN [-1] ELSE [3] END)::BIGINT AS count FROM range(100) t(n)"
    )
    support, confidence, lift = map(spelling.format, [0.07, 0.7, 10])
    installed.sql(
        "CREATE OR REPLACE TABLE offers AS FROM apriori_rules('lines', item, count, "
        f"min_support := {support}, min_confidence := {confidence}, min_lift := {lift})"
    )
    rules = [(r["antecedent"], r["consequent"]) for r in installed.sql("FROM offers")]
    assert rules == [([-1], [2]), ([2], [-1])]
    assert [r["item"] for r in installed.sql("FROM apriori_recommend('offers', [-1])")] == [2]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (f"rules({ORDERS})", "either min_support or min_count"),
        (f"rules({ORDERS}, min_support := 0.1, min_count := 2)", "either"),
        (f"rules({ORDERS}, min_support := 5)", "min_count is a number"),
        (f"itemsets({ORDERS}, min_support := 0)", "min_support is"),
        (f"itemsets({ORDERS}, min_support := 'lots')", "min_support is"),
        (f"itemsets({ORDERS}, min_count := 1.5)", "min_count is a whole"),
        (f"rules({ORDERS}, min_count := 9, min_confidence := 50)", "min_confidence is"),
        (f"rules({ORDERS}, min_count := 9, min_lift := -1)", "min_lift is"),
        (f"rules({ORDERS}, min_count := 9, max_length := 1)", "max_length is"),
        (f"rules({ORDERS}, min_count := 9, max_consequent := 0)", "max_consequent is"),
        ("rules('orders', 'order_id', product, min_count := 9)", "without single quotes"),
        ("itemsets('orders', order_id, 'product', min_count := 9)", "without single quotes"),
        ("itemsets('orders', order_id, item, min_count := 9)", "item"),
        ("itemsets('saved_rules', count, antecedent, min_count := 9)", "holds lists"),
        ("recommend('saved_rules', 'a')", "as a list"),
        ("recommend('saved_rules', ['a'], top := 0)", "top is"),
    ],
)
def test_bad_arguments_are_errors(installed, call, message):
    with pytest.raises(sqlmine.Error, match=message):
        installed.sql(f"FROM apriori_{call}").rows()


def test_groceries(db, data):
    db.install()
    db.load(data / "baskets" / "groceries.csv", layout="lines")
    assert (
        len(db.sql("FROM apriori_rules('groceries', basket, item, min_support := 0.001)")) == 5829
    )


def test_the_duckdb_program_mines_a_read_only_file(shop, installed):
    done = client("-readonly", shop, f"FROM apriori_itemsets({ORDERS}, min_count := 40)")
    expected = installed.sql("SELECT items, count FROM saved_itemsets ORDER BY count DESC, items")
    found = [{"items": r["items"], "count": r["count"]} for r in json.loads(done.stdout)]
    assert found == expected.rows()


def test_the_printed_script_installs(cli):
    query = """CREATE TABLE t AS SELECT * FROM range(3) a(b), range(3) c(i);
               SELECT count(*) AS n FROM apriori_rules('t', b, i, min_count := 3);"""
    done = client(stdin=cli("install", "--print").stdout + query)
    assert json.loads(done.stdout) == [{"n": 12}]


@pytest.mark.parametrize(
    ("call", "table"),
    [
        ("itemsets('{}', order_id, product, min_count := 40)", "orders"),
        ("rules('{}', order_id, product, min_count := 40)", "orders"),
        ("recommend('{}', ['a', 'b', 'c'])", "saved_rules"),
    ],
)
def test_an_attached_macro_never_reads_a_namesake(shop, installed, call, table):
    setup = f"ATTACH '{shop}' (READ_ONLY); CREATE TABLE {table} AS FROM shop.{table} LIMIT 0;"
    query = f"{setup} SELECT count(*) AS n FROM shop.apriori_{call}"
    assert "Several attached databases" in client(":memory:", query.format(table)).stderr
    [found] = json.loads(client(":memory:", query.format(f"shop.{table}")).stdout)
    assert found["n"] == len(installed.sql(f"FROM apriori_{call.format(table)}")) > 0

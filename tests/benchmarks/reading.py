"""Files: `load` against DuckDB's own reader, and a basket a line against a row for each item."""

from itertools import count

import duckdb

import sqlmine
from tests.benchmarks.harness import measure, row, table

_ORDERS = """
    SELECT i // 8 AS order_id, 'product ' || hash(i) % 5000 AS product,
           1 + hash(i, 1) % 9 AS quantity, (hash(i, 2) % 10000 / 100)::DECIMAL(6, 2) AS price,
           TIMESTAMP '2024-01-01' + to_seconds(i // 8 * 60) AS ordered_at
    FROM range(3000000) t(i)"""
_MEASUREMENTS = """
    SELECT {columns}, 'class ' || hash(i) % 7 AS label FROM range(1000000) t(i)
""".format(columns=", ".join(f"hash(i, {n}) % 1000000 / 10000 AS x{n}" for n in range(10)))
TABLES = {"3M order lines": _ORDERS, "1M rows of 10 measurements": _MEASUREMENTS}

# Baskets have 1 to 15 items, of which a few are common.
_LINES = """
    SELECT basket, {item} AS item
    FROM (
      SELECT basket, floor(20000 * pow(hash(basket, place) % 1000000 / 1e6, 3))::BIGINT AS code
      FROM (SELECT basket, unnest(range(1 + (hash(basket) % 15)::INT)) AS place
            FROM range(625000) t(basket))
    )"""
ITEMS = {"numbers": "code", "names": "'product ' || code"}


def written(path, query, header=True):
    if not path.exists():
        with duckdb.connect() as connection:
            connection.execute(f"COPY ({query}) TO '{path}' (HEADER {header}, QUOTE '')")
    return path


def basket_files(folder, kind):
    """The same baskets with a row for each item, and with a line for each basket."""
    lines = _LINES.format(item=ITEMS[kind])
    baskets = f"SELECT string_agg(item, ',') FROM ({lines}) GROUP BY basket ORDER BY basket"
    return (
        written(folder / f"long {kind}.csv", lines),
        written(folder / f"lines {kind}.csv", baskets, header=False),
    )


def files(folder):
    _loading(folder)
    _basket_lines(folder)


def _loading(folder):
    table("`load` of a clean CSV file", "file", "DuckDB", "sqlmine", "ours over DuckDB's")
    numbers = count()

    def fresh():
        return folder / f"loaded {next(numbers)}.duckdb"

    for name, query in TABLES.items():
        path = written(folder / f"{name}.csv", query)

        def theirs(connection, path=path):
            [(rows,)] = connection.execute(f"CREATE TABLE t AS FROM '{path}'").fetchall()
            return rows

        def ours(db, path=path):
            return db.load(path, table="t").rows()[0]["rows"]

        timings = []
        for connect, job in ((duckdb.connect, theirs), (sqlmine.connect, ours)):
            timings.append(measure(lambda connect=connect: connect(fresh()), job, int))
            for database in folder.glob("loaded *"):
                database.unlink()
        duck, loaded = timings
        assert duck.answer == loaded.answer
        row(name, duck, loaded, loaded.against(duck))


def _basket_lines(folder):
    table("Itemsets from a file of 5M items", "items", "long", "a basket a line", "ratio")
    for kind in ITEMS:
        long, lines = (
            measure(
                sqlmine.connect,
                lambda db, path=path: db.itemsets(path, min_count=2000).rows(),
                list,
            )
            for path in basket_files(folder, kind)
        )
        assert long.answer == lines.answer
        row(kind, long, lines, lines.against(long))

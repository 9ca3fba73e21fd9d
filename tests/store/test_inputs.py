"""A job never replaces a table or a file that it reads, and is not refused one that it does not."""

import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import sqlmine
from sqlmine import Error
from sqlmine.store import mentions

LONG = {"basket": "id", "item": "item", "min_count": 1}
ROWS = [(1, "a"), (1, "b"), (2, "a")]
OBJECTS = """
    CREATE TABLE t AS FROM (VALUES (1, 'a'), (1, 'b'), (2, 'a')) AS lines (id, item);
    CREATE TABLE o AS SELECT *, 5 AS t FROM t;
    CREATE VIEW w AS FROM t;
    CREATE TEMPORARY VIEW passing AS FROM w;
    CREATE VIEW "odd; name" AS FROM w;
    CREATE SCHEMA other;
    CREATE TABLE other.t AS FROM o;
    CREATE VIEW other.neighbour AS FROM t;
    CREATE VIEW other.across AS FROM main.t;
    CREATE SCHEMA bare;
    CREATE VIEW bare.falls_back AS FROM t;
    ATTACH ':memory:' AS second;
    CREATE TABLE second.t AS FROM o;
    CREATE MACRO all_of_t() AS TABLE FROM w;
    CREATE MACRO rows_of(name, unused := 1) AS TABLE FROM query_table(name);
    CREATE MACRO by_default(name := 't') AS TABLE FROM query_table(name);
    CREATE MACRO nested(name) AS TABLE FROM rows_of(name);
    CREATE MACRO last_id() AS (SELECT max(id) FROM t);
    SET VARIABLE chosen = 't';
"""
FILES = """
    COPY t TO 's.csv'; COPY t TO 's.json'; COPY t TO 'pq/a.parquet'; COPY t TO 'pq/beside.csv';
    COPY t TO 'out.csv'; COPY t TO 'Mixed.csv'; COPY t TO 'text.parquet' (FORMAT csv);
    CREATE VIEW v AS FROM 's.csv';
    CREATE VIEW other.deep AS FROM v;
    CREATE MACRO file(name) AS TABLE FROM read_csv(name || '.csv');
    CREATE MACRO csv_named(name) AS TABLE FROM read_csv(name || '.csv');
    SET VARIABLE path = 's.csv';
"""


@pytest.fixture
def connection():
    with duckdb.connect() as opened:
        opened.execute(OBJECTS)
        yield opened


@pytest.fixture
def db(connection):
    with sqlmine.connect(connection) as database:
        yield database


@pytest.fixture
def files(connection, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pq").mkdir()
    connection.execute(FILES)


def rows_of_t(connection):
    return connection.execute("SELECT * FROM main.t ORDER BY ALL").fetchall()


@pytest.mark.parametrize(
    "source",
    [
        "w",
        "passing",
        "odd; name",
        "other.across",
        "bare.falls_back",
        "MAIN.T",
        "memory.t",
        'FROM Memory.Main."T"',
        "FROM 't'",
        "SELECT o.id FROM o, t",
        "FROM o WHERE id IN (SELECT id FROM w)",
        "FROM o ORDER BY (SELECT max(id) FROM t)",
        "FROM t LIMIT 0",
        "WITH t AS (FROM t) FROM t",
        "WITH first AS (FROM t), t AS (FROM first) FROM t",
        "FROM (WITH t AS (FROM o) FROM t) UNION ALL BY NAME FROM t",
        "FROM (TABLE t)",
        "FROM (PIVOT t ON item IN ('a') USING count(*))",
        "FROM (SUMMARIZE t)",
        "FROM all_of_t()",
        "FROM main.all_of_t()",
        "FROM o, LATERAL all_of_t()",
        "FROM rows_of('w')",
        "FROM rows_of(t)",
        "FROM rows_of(unused := 2, name := 't')",
        "FROM by_default()",
        "FROM nested('main.t')",
        "SELECT last_id()",
        "FROM query_table(['w', 'passing'])",
        "FROM query_table(getvariable('chosen'))",
        "FROM query('FROM ' || 'w')",
    ],
)
def test_a_table_that_is_read_is_not_replaced(source, db, connection):
    with pytest.raises(Error, match="an input of th"):
        db.load(source, table="t", replace=True)
    assert rows_of_t(connection) == ROWS


@pytest.mark.parametrize(
    "source",
    [
        "o",
        "other.t",
        "second.t",
        "other.neighbour",
        "SELECT t FROM o",
        "SELECT t.id, 't' AS word FROM o AS t -- FROM t",
        "WITH t AS (FROM o) FROM t",
        "WITH T AS (FROM o), later AS (FROM t) FROM later WHERE id IN (SELECT id FROM t)",
        "WITH RECURSIVE t AS (SELECT 1 AS n UNION ALL SELECT n + 1 FROM t WHERE n < 3) FROM t",
        "FROM rows_of('o', unused := 't')",
        "FROM nested('other.t')",
        "FROM query_table('other' || '.t')",
        "FROM (TABLE o)",
        "FROM unnest(['t', 'u', 'v']), range(1)",
    ],
)
def test_a_mere_namesake_is_no_input(source, db, connection):
    query = source if "FROM" in source else f"FROM {source}"
    expected = connection.execute(f"FROM ({query}\n) ORDER BY ALL").fetchall()
    db.load(source, table="t", replace=True)
    assert rows_of_t(connection) == expected


def test_other_ways_to_read_a_table(db, connection):
    model = db.fit(sqlmine.KNN(1), "o", label="item", features=["id"])
    with sqlmine.connect(connection) as second:
        sources = [
            connection.view("w").filter("id = 1"),
            db.sql("FROM w").limit(1),
            db.itemsets("w", **LONG),
            second.sql("FROM w"),
        ]
        jobs = [lambda each=each: db.load(each, table="t", replace=True) for each in sources]
        jobs += [
            lambda: db.load("o", where="id IN (SELECT id FROM w)", table="t", replace=True),
            lambda: db.load("o", where="id < last_id()", table="T", replace=True),
            lambda: model.predict("w", into="t", replace=True),
            lambda: model.predict("o", where="EXISTS (FROM t)", into="t", replace=True),
        ]
        for job in jobs:
            with pytest.raises(Error, match="is an input"):
                job()
    assert rows_of_t(connection) == ROWS
    model.predict("o", where="t = 5", into="t", replace=True)
    assert "predicted" in connection.table("t").columns


def test_another_databases_table_is_no_input(db, connection):
    with sqlmine.connect() as elsewhere:
        elsewhere.sql("CREATE TABLE t AS SELECT 42")
        db.load(elsewhere.sql("FROM t"), table="t", replace=True)
    assert rows_of_t(connection) == [(42,)]
    with duckdb.connect() as elsewhere:
        elsewhere.execute("CREATE TABLE t AS SELECT 43")
        db.load(elsewhere.table("t"), table="t", replace=True)
    assert rows_of_t(connection) == [(43,)]


def test_a_second_connection_to_the_file_reads_the_same_table(tmp_path):
    with sqlmine.connect(path := tmp_path / "a.duckdb") as db, duckdb.connect(path) as second:
        second.execute("CREATE TABLE t AS SELECT 1; CREATE TEMPORARY VIEW w AS FROM t")
        with pytest.raises(Error, match="is an input"):
            db.load(second.view("w"), table="t", replace=True)


def test_the_files_behind_a_relation(db, connection, files):
    with duckdb.connect() as elsewhere:
        elsewhere.execute("CREATE VIEW theirs AS FROM read_csv('s' || '.csv')")
        for relation in (connection.view("v"), elsewhere.view("theirs"), duckdb.read_csv("s.csv")):
            result = db.itemsets(relation, **LONG)
            with pytest.raises(Error, match="is an input"):
                result.write("s.csv")
            result.write("out.csv")


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("v", "s.csv"),
        ("other.deep", "s.csv"),
        ("FROM s.csv", "s.csv"),
        ("FROM 'Mixed.csv'", "Mixed.csv"),
        ("FROM file('s')", "s.csv"),
        ("FROM csv_named('s')", "s.csv"),
        ("FROM rows_of('s.csv')", "s.csv"),
        ("FROM read_csv(getvariable('path'))", "s.csv"),
        ("FROM read_csv(['out.csv', 's.csv'], header = true)", "s.csv"),
        ("FROM read_csv('text.*')", "text.parquet"),
        ("FROM read_json_auto('s.js?n')", "s.json"),
        ("FROM read_parquet('pq')", "pq/a.parquet"),
        ("FROM read_parquet('pq/')", "pq/a.parquet"),
        ("FROM parquet_scan('**/a.*')", "pq/a.parquet"),
        ("FROM t WHERE EXISTS (FROM read_text('s.*'))", "s.json"),
        ("FROM (TABLE v)", "s.csv"),
    ],
)
def test_a_file_that_is_read_is_not_replaced(source, target, db, files):
    before = Path(target).read_bytes()
    with pytest.raises(Error, match="is an input"):
        db.itemsets(source, **LONG).write(target)
    assert Path(target).read_bytes() == before


@pytest.mark.parametrize(
    ("query", "target"),
    [
        ("FROM v", "out.csv"),
        ("SELECT 'out.csv' AS \"out.csv\"", "out.csv"),
        ("FROM read_parquet('pq')", "pq/beside.csv"),
        ("FROM csv_named('s')", "out.csv"),
        ("FROM apriori_rules('v', id, item, min_count := 1)", "out.csv"),
    ],
)
def test_any_other_file_is_replaced(query, target, db, files):
    db.install()
    before = Path(target).read_bytes() + b"more"
    Path(target).write_bytes(before)
    db.sql(query).write(target)
    assert Path(target).read_bytes() != before


def test_what_cannot_be_traced_replaces_nothing(db, files):
    result = db.sql("FROM read_csv('s' || '.csv') UNION ALL BY NAME FROM file('out')")
    with pytest.raises(Error, match='Cannot tell what "read_csv" reads'):
        result.write("s.csv")
    result.write("new.csv")
    assert Path("new.csv").exists()


def test_other_ways_to_read_a_file(db, connection, files, tmp_path, monkeypatch):
    db.install()
    results = [
        db.itemsets("t", where="id IN (SELECT id FROM v)", **LONG),
        db.itemsets(db.sql("FROM v"), **LONG),
        db.itemsets("t", taxonomy="SELECT DISTINCT item, 'all' AS parent FROM v", **LONG),
        db.sql("FROM apriori_rules('v', id, item, min_count := 1)"),
        db.sql("CREATE TABLE copied AS FROM v; FROM copied"),
    ]
    monkeypatch.chdir("pq")
    connection.execute(f"SET file_search_path = '{tmp_path}'")
    results.append(db.sql("FROM v"))
    for result in results:
        with pytest.raises(Error, match="is an input"):
            result.write(tmp_path / "s.csv")


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        ("sqlite", "SELECT * FROM o WHERE id IN t"),
        ("sqlite", "CREATE VIEW w AS SELECT * FROM [t]"),
        ("postgres", 'WITH "T" AS (SELECT 1) SELECT * FROM ONLY t'),
        ("postgres", "SELECT * FROM o UNION ALL TABLE t"),
        ("mysql", "SELECT * FROM o STRAIGHT_JOIN `t`"),
        ("duckdb", 'nothing that ) can be parsed, "t"'),
    ],
)
def test_each_dialects_ways_to_name_a_table(dialect, sql):
    assert ("t",) in mentions.in_sql(sql, dialect).tables


def test_nothing_is_traced_unless_something_is_replaced(tmp_path):
    program = """if True:
        import sys, sqlmine
        db = sqlmine.connect()
        db.load("SELECT 1 AS n", table="t", replace=True)
        db.load("SELECT 2 AS n", table="t", append=True)
        db.sql("FROM t").write(sys.argv[1])
        assert "sqlglot" not in sys.modules
    """
    project = Path(__file__).parents[2]
    subprocess.run([sys.executable, "-c", program, tmp_path / "new.csv"], check=True, cwd=project)

"""Values arrive and leave as they are, or are refused by name."""

import re
from datetime import datetime
from decimal import Decimal

import pytest
import sqlalchemy as sa

import sqlmine
from sqlmine.engine import Relation
from tests.remote.shop import frame, only, tables

EVERYTHING = {"basket": "b", "item": "i", "min_count": 1}


@pytest.fixture
def db(url):
    with sqlmine.connect(url) as db:
        yield db


def write(db, value, mode="create"):
    db.store.write("t", Relation.of(f"SELECT {value} AS v"), mode)


def anew(kind):
    return "DROP TABLE IF EXISTS t", f"CREATE TABLE t (v {kind})"


def texts(db, rows):
    """As DuckDB spells them, since Python has no infinite date."""
    db.engine.rows("SET TimeZone = 'UTC'")
    return [text for (text,) in db.engine.rows(f"SELECT COLUMNS(*)::VARCHAR FROM {rows}")]


def by_every_way(db, engine):
    """The one column of `t`, as a table, as a select with a parameter, and through `sql`."""
    select = sa.select(sa.column("v")).select_from(sa.table("t")).where(sa.literal(1) == 1)
    reflected = sa.Table("t", sa.MetaData(), autoload_with=engine)
    for source in ("t", select, reflected):
        yield texts(db, db.store.read(source, None, list))
    yield texts(db, db.store.run("SELECT v FROM t"))


# A column's type, its values, and how DuckDB spells them if that differs.
ARRIVING = {
    "sqlite": [
        ("NUMERIC(20,1)", ["9007199254740993", "0.25"], ["9007199254740993.00", "0.25"]),
        ("DATE", ["epoch", "2024-01-01"], None),
        ("DATETIME", ["2024-01-01 10:00:00.123456789"], None),
    ],
    "postgresql": [
        ("numeric", ["9007199254740992.0", "9007199254740993.0", "0.5"], None),
        ("numeric", ["1" * 45 + ".5", "1" * 45 + ".6"], None),
        ("numeric(20,2)", ["123456789012345678.91", "1.50"], None),
        ("numeric(5,2)", ["NaN", "1.50"], ["nan", "1.5"]),
        ("numeric[]", ["{9007199254740993.5}"], ["[9007199254740993.5]"]),
        ("date", ["infinity", "0044-03-15 BC"], ["infinity", "0044-03-15 (BC)"]),
        ("date[]", ['{"0044-03-15 BC"}'], ["['0044-03-15 (BC)']"]),
        ("timestamp", ["-infinity", "12345-01-01 00:00:00.000001"], None),
        ("timestamp", ["294276-01-01 00:00:00"], None),
        ("timestamptz", ["0044-03-15 10:00+01 BC"], ["0044-03-15 (BC) 09:00:00+00"]),
        ("time", ["24:00:00"], None),
        ("interval", ["1 mon"], None),
        ("char(8)", ["tea"], None),
        ("char(8)[]", ["{tea}"], ["[tea]"]),
        ("real", ["0.1"], None),
        ("jsonb", ['{"n": 0.12345678901234567890123}'], None),
        ("jsonb", ["[9007199254740993.5]"], None),
        ("int4range", ["[1,3)"], None),
    ],
    "mariadb": [
        ("DECIMAL(20,2)", ["123456789012345678.91", "1.50"], None),
        ("DECIMAL(3,0) UNSIGNED", ["999"], None),
        ("DECIMAL(65,30)", ["1" * 35 + "." + "1" * 30], None),
        ("BIGINT UNSIGNED", ["18446744073709551615"], None),
        ("TIME", ["-838:59:59", "10:00:00"], None),
        ("DATE", ["0000-00-00", "2024-01-01"], None),
        ("CHAR(8)", ["tea"], None),
    ],
}


def test_values_arrive_as_they_are(db, engine, run, database):
    for kind, values, expected in ARRIVING[database]:
        rows = ", ".join(f"('{value}')" for value in values)
        run(*anew(kind), f"INSERT INTO t VALUES {rows}")
        for found in by_every_way(db, engine):
            assert found == (expected or values), kind


@only("mariadb")
def test_a_float_arrives_with_all_its_digits(db, run):
    run("CREATE TABLE t (v FLOAT)", "INSERT INTO t VALUES (1234567)")
    assert texts(db, db.store.read("t", None, list)) == ["1234567.0"]


@only("postgresql")
def test_numeric_keys_stay_apart_and_items_are_not_padded(db, run):
    run(
        "CREATE TABLE t (b numeric, i char(8))",
        "INSERT INTO t VALUES (9007199254740992, 'tea'), (9007199254740993, 'tea'), (0.5, 'tea')",
    )
    assert [(r["items"], r["count"]) for r in db.itemsets("t", **EVERYTHING)] == [(["tea"], 3)]


# A column's type, a value of DuckDB's, and how the database then spells it.
FITTING = {
    "sqlite": [
        ("NUMERIC", "9007199254740993::DECIMAL(20,0)", "9007199254740993"),
        ("DECIMAL(5,1)", "1.25", "1.25"),
        ("", "'007'", "007"),
    ],
    "postgresql": [
        ("numeric", "1.5::DOUBLE", "1.5"),
        ("numeric", "1e-7", "0.0000001"),
        ("numeric(50,2)", "(1::HUGEINT << 100)", f"{2**100}.00"),
        ("real", "0.1::DOUBLE", "0.1"),
        ("integer", "2.0::DOUBLE", "2"),
        ("jsonb", "{'a': 1}", '{"a": 1}'),
        ("jsonb", """'{"a": 1}'""", '{"a": 1}'),
        ("numeric[]", "[1.5::DOUBLE]", "{1.5}"),
        ("inet", "'10.0.0.1/8'", "10.0.0.1/8"),
        ("date", "DATE '0044-03-15 (BC)'", "0044-03-15 BC"),
        ("char(8)", "'tea'", "tea"),
    ],
    "mariadb": [
        ("DECIMAL(5,1)", "1.20", "1.2"),
        ("FLOAT", "0.1::DOUBLE", "0.1"),
        ("DATETIME(3)", "TIMESTAMP '2024-01-01 10:00:00.5'", "2024-01-01 10:00:00.500"),
        ("INT AUTO_INCREMENT PRIMARY KEY", "0", "0"),
        ("JSON", "{'a': 'NaN'}", '{"a":"NaN"}'),
        ("BOOLEAN", "true", "1"),
    ],
}


def test_valid_appends(db, run, database):
    text = "CHAR" if database == "mariadb" else "TEXT"
    for kind, value, stored in FITTING[database]:
        run(*anew(kind))
        write(db, value, "append")
        assert run(f"SELECT CAST(v AS {text}) FROM t") == [(stored,)], kind


# A column's type, and a value that it would change.
UNFITTING = {
    "sqlite": [
        ("NUMERIC", "12345678901234567891::DECIMAL(20,0)"),
        ("REAL", "9007199254740993"),
        ("INTEGER", "'007'"),
    ],
    "postgresql": [
        ("numeric(5,1)", "1.25"),
        ("numeric", "'007'"),
        ("numeric(5,1)[]", "[1.25]"),
        ("real", "16777217"),
        ("float8", "9007199254740993"),
        ("timestamp(0)", "TIMESTAMP '2024-01-01 10:00:00.5'"),
        ("date", "TIMESTAMP '2024-01-01 10:00:00'"),
        ("varchar(3)", "'tea  '"),
        ("jsonb", "'tea'"),
        ("text", "chr(0)"),
        ("integer", "[1]"),
    ],
    "mariadb": [
        ("DECIMAL(5,1)", "1.25"),
        ("DECIMAL(5,1)", "1.25::DOUBLE"),
        ("DECIMAL(5,1)", "123456"),
        ("DOUBLE(5,1)", "1.25::DOUBLE"),
        ("DATETIME", "TIMESTAMP '2024-01-01 10:00:00.000001'"),
        ("TIME", "TIME '10:00:00.5'"),
        ("TINYINT", "300"),
        ("YEAR", "24"),
        ("CHAR(8)", "'tea '"),
        ("TEXT", "repeat('x', 70000)"),
        ("TEXT CHARACTER SET latin1", "'чай'"),
        ("ENUM('tea', 'jam')", "'2'"),
        ("BINARY(4)", "'ab'::BLOB"),
    ],
}


def test_an_append_that_would_change_a_value_is_refused(db, run, database):
    for kind, value in UNFITTING[database]:
        run(*anew(kind))
        try:
            write(db, value, "append")
            message = "It was accepted."
        except sqlmine.Error as error:
            message = str(error)
        assert re.search(r"""column .*["'`]v["'`]""", message), (kind, value)
        assert run("SELECT count(*) FROM t") == [(0,)]


@pytest.mark.parametrize(
    ("database", "value"),
    [
        ("sqlite", "'nan'::DOUBLE"),
        ("mariadb", "'inf'::DOUBLE"),
        ("mariadb", "['nan'::DOUBLE]"),
        ("mariadb", "DATE 'infinity'"),
        ("mariadb", "DATE '0044-03-15 (BC)'"),
        ("postgresql", "TIMESTAMP_NS '2024-01-01 10:00:00.123456789'"),
    ],
)
def test_a_value_that_no_column_could_keep_is_refused(db, engine, value):
    with pytest.raises(sqlmine.Error, match=r'cannot keep the value .* of the column "v"'):
        write(db, value)
    assert tables(engine) == []


def test_wide_decimals_microseconds_and_long_text_are_loaded_whole(db, run):
    wanted = [Decimal(12345678901234567891), datetime(2024, 1, 1, 10, 0, 0, 1), "чай🍵" * 20000]
    query = "SELECT {}::DECIMAL(20,0) AS wide, TIMESTAMP '{}' AS moment, '{}' AS words"
    db.load(frame(query.format(*wanted)), table="t")
    [row] = run("SELECT wide, moment, words FROM t")
    assert list(map(str, row)) == list(map(str, wanted))


def test_a_moment_with_a_time_zone_keeps_its_instant(db, database):
    db.engine.rows("SET TimeZone = 'America/New_York'")
    for mode in ("create", "append"):
        write(db, "TIMESTAMPTZ '2024-01-01 12:00+02'", mode)
    zone = "+00" if database == "postgresql" else ""
    assert texts(db, db.store.read("t", None, list)) == [f"2024-01-01 10:00:00{zone}"] * 2


@only("mariadb")
def test_a_moment_is_not_shifted_by_the_servers_time_zone(engine, run):
    run("CREATE TABLE t (v TIMESTAMP NULL)", "SET time_zone = '+05:00'")
    with sqlmine.connect(engine) as db:
        with pytest.raises(sqlmine.Error, match="server's time zone"):
            write(db, "TIMESTAMPTZ '1970-01-01 03:00+02'", "append")
        run("SET time_zone = '+00:00'")
        write(db, "TIMESTAMPTZ '1970-01-01 03:00+02'", "append")
    assert run("SELECT UNIX_TIMESTAMP(v) FROM t") == [(3600,)]


@only("postgresql")
def test_a_character_that_the_encoding_lacks_is_refused(url):
    with sqlmine.connect(f"{url}?client_encoding=latin1") as db:
        with pytest.raises(sqlmine.Error, match="has no character"):
            write(db, "'чай'")
        assert db.store.table_names() == []


def test_a_query_keeps_its_order(db, run):
    run("CREATE TABLE t (v INTEGER)", "INSERT INTO t VALUES (1), (3), (2)")
    query = "SELECT v FROM t ORDER BY v DESC"
    select = sa.select(sa.table("t", sa.column("v"))).order_by(sa.desc("v"))
    for source in (query, f"{query} LIMIT 3", select):
        assert texts(db, db.store.read(source, None, list)) == ["3", "2", "1"]
    assert texts(db, db.store.run(f"{query}; -- the end")) == ["3", "2", "1"]

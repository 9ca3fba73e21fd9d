"""Values arrive and leave as they are, or are refused by name."""

import math
from datetime import datetime
from decimal import Decimal

import pytest
import sqlalchemy as sa
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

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


@pytest.mark.parametrize(
    ("database", "kind", "values", "expected"),
    [
        ("postgresql", "numeric", ["9007199254740992.0", "9007199254740993.0", "0.5"], None),
        ("postgresql", "numeric", ["1" * 45 + ".5", "1" * 45 + ".6"], None),
        ("postgresql", "numeric(20,2)", ["123456789012345678.91", "1.50"], None),
        ("postgresql", "numeric(5,2)", ["NaN", "1.50"], ["nan", "1.5"]),
        ("postgresql", "numeric[]", ["{9007199254740993.5}"], ["[9007199254740993.5]"]),
        ("postgresql", "date", ["infinity", "0044-03-15 BC"], ["infinity", "0044-03-15 (BC)"]),
        ("postgresql", "date[]", ['{"0044-03-15 BC"}'], ["['0044-03-15 (BC)']"]),
        ("postgresql", "timestamp", ["-infinity", "12345-01-01 00:00:00.000001"], None),
        ("postgresql", "timestamp", ["294276-01-01 00:00:00"], None),
        ("postgresql", "timestamptz", ["0044-03-15 10:00+01 BC"], ["0044-03-15 (BC) 09:00:00+00"]),
        ("postgresql", "time", ["24:00:00"], None),
        ("postgresql", "interval", ["1 mon"], None),
        ("postgresql", "char(8)", ["tea"], None),
        ("postgresql", "char(8)[]", ["{tea}"], ["[tea]"]),
        ("postgresql", "real", ["0.1"], None),
        ("postgresql", "jsonb", ['{"n": 0.12345678901234567890123}'], None),
        ("postgresql", "jsonb", ["[9007199254740993.5]"], None),
        ("postgresql", "int4range", ["[1,3)"], None),
        ("mariadb", "DECIMAL(20,2)", ["123456789012345678.91", "1.50"], None),
        ("mariadb", "DECIMAL(3,0) UNSIGNED", ["999"], None),
        ("mariadb", "DECIMAL(65,30)", ["1" * 35 + "." + "1" * 30], None),
        ("mariadb", "BIGINT UNSIGNED", ["18446744073709551615"], None),
        ("mariadb", "TIME", ["-838:59:59", "10:00:00"], None),
        ("mariadb", "DATE", ["0000-00-00", "2024-01-01"], None),
        ("mariadb", "CHAR(8)", ["tea"], None),
        ("sqlite", "NUMERIC(20,1)", ["9007199254740993", "0.25"], ["9007199254740993.00", "0.25"]),
        ("sqlite", "DATE", ["epoch", "2024-01-01"], None),
        ("sqlite", "DATETIME", ["2024-01-01 10:00:00.123456789"], None),
    ],
)
def test_values_arrive_as_they_are(db, engine, run, kind, values, expected):
    rows = ", ".join(f"('{value}')" for value in values)
    run(f"CREATE TABLE t (v {kind})", f"INSERT INTO t VALUES {rows}")
    for found in by_every_way(db, engine):
        assert found == (expected or values)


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


@pytest.mark.parametrize(
    ("database", "kind", "value", "stored"),
    [
        ("postgresql", "numeric", "1.5::DOUBLE", "1.5"),
        ("postgresql", "numeric", "1e-7", "0.0000001"),
        ("postgresql", "numeric(50,2)", "(1::HUGEINT << 100)", f"{2**100}.00"),
        ("postgresql", "real", "0.1::DOUBLE", "0.1"),
        ("postgresql", "integer", "2.0::DOUBLE", "2"),
        ("postgresql", "jsonb", "{'a': 1}", '{"a": 1}'),
        ("postgresql", "jsonb", """'{"a": 1}'""", '{"a": 1}'),
        ("postgresql", "numeric[]", "[1.5::DOUBLE]", "{1.5}"),
        ("postgresql", "inet", "'10.0.0.1/8'", "10.0.0.1/8"),
        ("postgresql", "date", "DATE '0044-03-15 (BC)'", "0044-03-15 BC"),
        ("postgresql", "char(8)", "'tea'", "tea"),
        ("mariadb", "DECIMAL(5,1)", "1.20", "1.2"),
        ("mariadb", "FLOAT", "0.1::DOUBLE", "0.1"),
        ("mariadb", "DATETIME(3)", "TIMESTAMP '2024-01-01 10:00:00.5'", "2024-01-01 10:00:00.500"),
        ("mariadb", "INT AUTO_INCREMENT PRIMARY KEY", "0", "0"),
        ("mariadb", "JSON", "{'a': 1}", '{"a":1}'),
        ("mariadb", "BOOLEAN", "true", "1"),
        ("sqlite", "NUMERIC", "9007199254740993::DECIMAL(20,0)", "9007199254740993"),
        ("sqlite", "DECIMAL(5,1)", "1.25", "1.25"),
        ("sqlite", "", "'007'", "007"),
    ],
)
def test_valid_appends(db, run, database, kind, value, stored):
    run(f"CREATE TABLE t (v {kind})")
    write(db, value, "append")
    text = "CHAR" if database == "mariadb" else "TEXT"
    assert run(f"SELECT CAST(v AS {text}) FROM t") == [(stored,)]


@pytest.mark.parametrize(
    ("database", "kind", "value"),
    [
        ("postgresql", "numeric(5,1)", "1.25"),
        ("postgresql", "numeric", "'007'"),
        ("postgresql", "numeric(5,1)[]", "[1.25]"),
        ("postgresql", "real", "16777217"),
        ("postgresql", "float8", "9007199254740993"),
        ("postgresql", "timestamp(0)", "TIMESTAMP '2024-01-01 10:00:00.5'"),
        ("postgresql", "date", "TIMESTAMP '2024-01-01 10:00:00'"),
        ("postgresql", "varchar(3)", "'tea  '"),
        ("postgresql", "jsonb", "'tea'"),
        ("postgresql", "text", "chr(0)"),
        ("postgresql", "integer", "[1]"),
        ("mariadb", "DECIMAL(5,1)", "1.25"),
        ("mariadb", "DECIMAL(5,1)", "1.25::DOUBLE"),
        ("mariadb", "DECIMAL(5,1)", "123456"),
        ("mariadb", "DOUBLE(5,1)", "1.25::DOUBLE"),
        ("mariadb", "DATETIME", "TIMESTAMP '2024-01-01 10:00:00.000001'"),
        ("mariadb", "TIME", "TIME '10:00:00.5'"),
        ("mariadb", "TINYINT", "300"),
        ("mariadb", "YEAR", "24"),
        ("mariadb", "CHAR(8)", "'tea '"),
        ("mariadb", "TEXT", "repeat('x', 70000)"),
        ("mariadb", "TEXT CHARACTER SET latin1", "'чай'"),
        ("mariadb", "ENUM('tea', 'jam')", "'2'"),
        ("mariadb", "BINARY(4)", "'ab'::BLOB"),
        ("sqlite", "NUMERIC", "12345678901234567891::DECIMAL(20,0)"),
        ("sqlite", "REAL", "9007199254740993"),
        ("sqlite", "INTEGER", "'007'"),
    ],
)
def test_an_append_that_would_change_a_value_is_refused(db, run, kind, value):
    run(f"CREATE TABLE t (v {kind})")
    with pytest.raises(sqlmine.Error, match=r"""column .*["'`]v["'`]"""):
        write(db, value, "append")
    assert run("SELECT * FROM t") == []


@pytest.mark.parametrize(
    ("database", "value"),
    [
        ("sqlite", "'nan'::DOUBLE"),
        ("mariadb", "'inf'::DOUBLE"),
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


def decimals(precision, scale):
    most = 10**precision - 1
    return st.integers(-most, most).map(lambda digits: f"{Decimal(f'{digits}e-{scale}'):f}")


BEYOND_PYTHON = st.sampled_from(["infinity", "-infinity", "0044-03-15 (BC)", "12345-06-07"])
VALUES = {
    "BOOLEAN": st.booleans(),
    "BIGINT": st.integers(-(2**63), 2**63 - 1),
    "UBIGINT": st.integers(0, 2**64 - 1),
    "HUGEINT": st.integers(-(2**127) + 1, 2**127 - 1),
    "DECIMAL(20,0)": decimals(20, 0),
    "DECIMAL(9,2)": decimals(9, 2),
    "DECIMAL(38,20)": decimals(38, 20),
    "FLOAT": st.floats(width=32),
    "DOUBLE": st.floats(),
    "VARCHAR": st.text() | st.sampled_from(["007", "1.10", " tea ", "", "NULL", "\\N", "%s"]),
    "BLOB": st.binary().map(lambda data: "".join(f"\\x{byte:02X}" for byte in data)),
    "UUID": st.uuids(),
    "DATE": st.dates() | BEYOND_PYTHON,
    "TIME": st.times(),
    "TIMESTAMP": st.datetimes() | BEYOND_PYTHON,
    "BIGINT[]": st.lists(st.integers(-(2**63), 2**63 - 1), max_size=3),
    "DOUBLE[]": st.lists(st.floats(allow_nan=False, allow_infinity=False), max_size=3),
    "DECIMAL(25,5)[]": st.lists(decimals(25, 5), max_size=3),
    "VARCHAR[]": st.lists(st.sampled_from(["007", "a,b", "", "ü", '"', "{}"]), max_size=3),
}


def is_beyond(database, kind, value):
    """The values that the manual says a database cannot keep."""
    if isinstance(value, float) and not math.isfinite(value):
        return database == "mariadb" or (database == "sqlite" and math.isnan(value))
    if kind in ("DATE", "TIMESTAMP"):
        return database == "mariadb" and isinstance(value, str)
    return database == "postgresql" and isinstance(value, str) and "\0" in value


ROWS = 12


# A case is a table of every type, so a few are enough.
@settings(max_examples=max(2, settings.default.max_examples // 10), phases=[Phase.generate])
@given(
    st.fixed_dictionaries({k: st.lists(v, min_size=ROWS, max_size=ROWS) for k, v in VALUES.items()})
)
def test_what_is_written_reads_back(db, database, columns):
    engine = db.engine

    def column(kind):
        kept = ["NULL" if is_beyond(database, kind, v) else engine.text(v) for v in columns[kind]]
        return f'unnest([{", ".join(f"({value})::{kind}" for value in kept)}]) AS "{kind}"'

    query = f"SELECT unnest(range({ROWS + 1})) AS n, {', '.join(map(column, columns))}"
    rows = engine.store(Relation.of(query), "given")
    db.store.write("t", rows, "replace")
    db.store.write("t", rows, "append")
    back = db.store.read("t", None, list)
    assert back.rows == 2 * rows.rows
    for kind in columns:
        # A decimal that SQLite keeps as a double has the double's shortest digits.
        as_text = "::VARCHAR" + "[]" * kind.endswith("]") if kind.startswith("DECIMAL") else ""
        differences = engine.rows(f"""
            SELECT given."{kind}"::VARCHAR, back."{kind}"::VARCHAR
            FROM {rows} given FULL JOIN {back} back USING (n)
            WHERE given."{kind}" IS DISTINCT FROM back."{kind}"{as_text}::{kind}""")
        assert differences == [], kind

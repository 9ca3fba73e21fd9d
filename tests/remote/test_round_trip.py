"""A seeded property: values of every type read back from every database as they were written."""

import math
from decimal import Decimal

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from sqlmine.engine import Relation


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
def test_what_is_written_reads_back(remote, database, columns):
    engine, store = remote.engine, remote.store

    def column(kind):
        kept = ["NULL" if is_beyond(database, kind, v) else engine.text(v) for v in columns[kind]]
        return f'unnest([{", ".join(f"({value})::{kind}" for value in kept)}]) AS "{kind}"'

    query = f"SELECT unnest(range({ROWS + 1})) AS n, {', '.join(map(column, columns))}"
    rows = engine.store(Relation.of(query), "given")
    store.write("t", rows, "replace")
    store.write("t", rows, "append")
    back = store.read("t", None, list)
    assert back.rows == 2 * rows.rows
    for kind in columns:
        # A decimal that SQLite keeps as a double has the double's shortest digits.
        as_text = "::VARCHAR" + "[]" * kind.endswith("]") if kind.startswith("DECIMAL") else ""
        differences = engine.rows(f"""
            SELECT given."{kind}"::VARCHAR, back."{kind}"::VARCHAR
            FROM {rows} given FULL JOIN {back} back USING (n)
            WHERE given."{kind}" IS DISTINCT FROM back."{kind}"{as_text}::{kind}""")
        assert differences == [], kind

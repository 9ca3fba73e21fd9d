"""PostgreSQL: everything is transactional, and a result describes its own types."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from sqlmine.messages import listed
from sqlmine.store.remote import reading
from sqlmine.store.remote.columns import PostgresTypes
from sqlmine.store.remote.reading import Arrival
from sqlmine.store.remote.sessions.base import Access, Session

_LOCK_NOT_AVAILABLE = "55P03"
_OUR_LOCKS = 0x53514C4D  # "SQLM": keeps our advisory locks apart from an application's

_ARRIVES_AS = {
    "bool": ["BOOLEAN"],
    "int2": ["SMALLINT"],
    "int4": ["INTEGER"],
    "int8": ["BIGINT"],
    "float4": ["FLOAT"],
    "float8": ["DOUBLE"],
    "date": ["DATE"],
    "time": ["TIME"],
    # PostgreSQL's last year is a little later than DuckDB's.
    "timestamp": ["TIMESTAMP", "VARCHAR"],
    "timestamptz": ["TIMESTAMPTZ", "VARCHAR"],
    "uuid": ["UUID"],
    "bytea": ["BLOB"],
}
# Python would change other types' values, such as infinity, 44 BC and "1 month".
_SAME_IN_PYTHON = ("bool", "int2", "int4", "int8", "float4", "float8", "bytea")


class Postgres(Session):
    dialect = "postgres"
    types = PostgresTypes()
    isolation = "READ COMMITTED"
    views_keep_bare_names = False
    reading_words = Session.reading_words | {"SET"}

    def wait_for(self, lock: str) -> None:
        self.execute(f"SELECT pg_advisory_xact_lock({_OUR_LOCKS}, x'{lock}'::integer)")

    @staticmethod
    def is_lock_timeout(error: BaseException) -> bool:
        code = getattr(error, "sqlstate", None) or getattr(error, "pgcode", None)
        return code == _LOCK_NOT_AVAILABLE

    def search_path(self) -> list[str]:
        return [schema for (schema,) in self.rows("SELECT unnest(current_schemas(true))")]

    def functions(self) -> Sequence[tuple[str, str]]:
        return self.rows("""
            SELECT proname, coalesce(nullif(prosrc, ''), pg_get_functiondef(pg_proc.oid))
            FROM pg_proc JOIN pg_language ON pg_language.oid = prolang
            WHERE lanname IN ('sql', 'plpgsql')
              AND pronamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema')""")

    def names(self, schema: str | None) -> list[str]:
        return super().names(schema) + self.inspector.get_materialized_view_names(schema)

    def before_fetching(self) -> None:
        if self.has_psycopg:
            sa.event.listen(self.connection, "before_cursor_execute", _fetch_as_text)
            sa.event.listen(self.connection, "after_cursor_execute", _skip_to_last_result)

    def arrival(self, description: Any) -> Arrival | None:
        if not self.has_psycopg:
            return None
        return arrival(description.type_display, description.type_display.endswith("]"))

    def reason_to_keep(self, table: str) -> str | None:
        """A partition's rows are also its parent's, and a parent takes its partitions with it."""
        query = """
            SELECT inhparent::regclass::text FROM pg_inherits WHERE inhrelid = to_regclass(:name)
            UNION
            SELECT inhrelid::regclass::text FROM pg_inherits WHERE inhparent = to_regclass(:name)"""
        if relatives := sorted(name for (name,) in self.rows(query, name=self.qualified(table))):
            return f"it shares rows with {listed(relatives)}. Choose another name"
        return super().reason_to_keep(table)

    def split(self, script: str) -> list[str]:
        """The driver takes a whole script, but then would not tell which COMMIT it reached."""
        if "commit" not in script.lower():
            return [script]
        from sqlmine.store.remote import scripts

        return scripts.split(script, self.dialect)

    @contextmanager
    def _configured(self, access: Access) -> Iterator[None]:
        # Values travel as text, which must have one form and all its digits.
        for setting in ("datestyle = ISO", "bytea_output = hex", "extra_float_digits = 3"):
            self.execute(f"SET LOCAL {setting}")
        if access == "change":
            self.execute(f"SET LOCAL lock_timeout = '{self.wait_seconds}s'")
        if access == "read":
            self.execute("SET TRANSACTION READ ONLY")
            self.execute("SELECT 1").close()  # After a first query, that cannot be taken back.
        yield

    def _rename(self, table: sa.Table, name: str) -> None:
        self.execute(f"ALTER TABLE {self.qualified(table.name)} RENAME TO {self.quote(name)}")

    def _tables_referring_to(self, table: str) -> list[str]:
        query = """
            SELECT conrelid::regclass::text FROM pg_constraint
            WHERE confrelid = to_regclass(:name) AND conrelid <> confrelid AND conparentid = 0"""
        return [name for (name,) in self.rows(query, name=self.qualified(table))]


def arrival(declared: str, is_array: bool) -> Arrival:
    """`declared` is psycopg's name for a type, such as numeric(5,2)[]."""
    base = re.split(r"[(\[]", declared)[0]
    if base in ("json", "jsonb") and not is_array:
        return reading.JSON_VALUE
    types = _ARRIVES_AS.get(base, ["VARCHAR"])
    if base == "numeric":
        digits = re.search(r"\((\d+),(\d+)\)", declared)
        types = reading.decimal(int(digits[1]), int(digits[2])) if digits else reading.EXACT_NUMBER
    if is_array:
        types = [*(f"{kind}[]" for kind in types), "VARCHAR"]
    return Arrival(types, is_padded=base == "bpchar")


def _fetch_as_text(connection: sa.Connection, cursor: Any, *details: object) -> None:
    from psycopg.types.string import TextLoader

    for kind in cursor.adapters.types:
        if kind.name not in _SAME_IN_PYTHON:
            cursor.adapters.register_loader(kind.oid, TextLoader)


def _skip_to_last_result(connection: sa.Connection, cursor: Any, *details: object) -> None:
    while cursor.nextset():
        pass

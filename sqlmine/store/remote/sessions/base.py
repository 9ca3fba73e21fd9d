"""A transaction on any database that SQLAlchemy knows, in standard SQL."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, ClassVar, Literal
from uuid import uuid4

import sqlalchemy as sa

from sqlmine.engine import LOCK_WAIT_SECONDS
from sqlmine.messages import Error, folded, listed, quoted
from sqlmine.signals import committing
from sqlmine.store.remote.columns import ColumnTypes, SqlType
from sqlmine.store.remote.reading import Arrival

Access = Literal["read", "run", "change"]
"""To read, to run the user's own SQL, or to make a change of sqlmine's."""

SPARE_PREFIX = "_sqlmine_new_"


def spare_name(lock: str) -> str:
    """A name for a table on its way in or out, while its writer holds this lock."""
    return f"{SPARE_PREFIX}{lock}_{uuid4().hex[:8]}"


def spelling(name: str, known: Collection[str]) -> str | None:
    """The name as the database spells it."""
    return name if name in known else next((n for n in known if folded(n) == folded(name)), None)


class Session:
    dialect: ClassVar[str] = ""
    """sqlglot's name for the database's SQL."""
    wait_seconds: ClassVar[int] = LOCK_WAIT_SECONDS
    types: ClassVar[ColumnTypes] = ColumnTypes()
    table_options: ClassVar[Mapping[str, str]] = {}
    isolation: ClassVar[str | None] = None
    """Stated, because a caller's Engine may be set to commit every statement."""
    commits_ddl: ClassVar[bool] = False
    """Whether CREATE and DROP end the transaction, so that no rollback undoes them."""
    selects_may_write: ClassVar[bool] = True
    """By calling a function."""
    views_keep_bare_names: ClassVar[bool] = True
    """Whether a view's definition leaves out its own schema, even off the search path."""
    reading_words: ClassVar[frozenset[str]] = frozenset(
        ["SELECT", "WITH", "VALUES", "TABLE", "SHOW", "EXPLAIN", "DESCRIBE"]
    )
    """How a statement may begin when the database is open read-only."""

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        options = connection.get_execution_options()
        self._translations: dict[str | None, str | None] = options.get("schema_translate_map") or {}
        self.schema = self.translated(None)

    @property
    def driver(self) -> Any:
        """The driver's own connection."""
        return self.connection.connection.driver_connection

    @property
    def has_psycopg(self) -> bool:
        return self.connection.dialect.driver == "psycopg"

    # Transactions

    @contextmanager
    def transaction(self, access: Access) -> Iterator[None]:
        if self.isolation:
            self.connection.execution_options(isolation_level=self.isolation)
        self.connection.begin()
        with self._configured(access):
            try:
                yield
            finally:
                self.connection.rollback()

    def commit(self, outcome: str | None) -> None:
        """`outcome` says what will have happened, unless that is not worth telling."""
        with committing(outcome) if outcome else nullcontext():
            self._commit()

    def _commit(self) -> None:
        self.connection.commit()

    def wait_for(self, lock: str) -> None:
        """Be the only writer with this lock until the session ends, where there are locks."""

    @classmethod
    def busy(cls) -> Error:
        return Error(
            f"Another program has kept the database locked for {cls.wait_seconds} seconds, "
            "so nothing was changed. Try again when it has finished."
        )

    @staticmethod
    def is_lock_timeout(error: BaseException) -> bool:
        return False

    @staticmethod
    def is_syntax_error(error: BaseException) -> bool:
        """Asked only where `commits_ddl`."""
        return False

    @staticmethod
    def is_interruption(error: BaseException) -> bool:
        """Whether this is how the driver reports Ctrl-C."""
        return False

    @property
    def is_autocommitting(self) -> bool:
        """Whether the last statement ran outside a transaction, after the user's own COMMIT."""
        return False

    @staticmethod
    def message_of(error: BaseException) -> str:
        return str(error)

    def _configured(self, access: Access) -> AbstractContextManager[object]:
        """Apply the settings for this access, and afterwards give the caller's back."""
        return nullcontext()

    # Names. Only sa.Table objects follow a schema_translate_map by themselves.

    def translated(self, schema: str | None) -> str | None:
        return self._translations.get(schema, schema)

    @property
    def home(self) -> str | None:
        """The schema of a table whose name gives none."""
        return self.schema or self.connection.dialect.default_schema_name

    @property
    def inspector(self) -> sa.Inspector:
        """A new one each time, since an inspector remembers its answers."""
        return sa.inspect(self.connection)

    def schemas(self) -> list[str]:
        return self.inspector.get_schema_names()

    def search_path(self) -> list[str]:
        """Where SQL's own bare names are sought."""
        default = self.connection.dialect.default_schema_name
        return [default] if default else []

    def functions(self) -> Sequence[tuple[str, str]]:
        """The name and the body of each function that users have written."""
        return []

    def names(self, schema: str | None) -> list[str]:
        """The tables and views."""
        return self.inspector.get_table_names(schema) + self.inspector.get_view_names(schema)

    def find(self, name: str) -> str | None:
        return spelling(name, self.names(self.schema))

    def has_table(self, name: str) -> bool:
        return self.inspector.has_table(name, self.schema)

    def is_ordinary_table(self, name: str) -> bool:
        return name in self.inspector.get_table_names(self.schema)

    def column_types(self, table: str, schema: str | None) -> dict[str, SqlType]:
        return {each["name"]: each["type"] for each in self.inspector.get_columns(table, schema)}

    def quote(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def qualified(self, table: str) -> str:
        return ".".join(self.quote(part) for part in (self.schema, table) if part)

    def require_names_fit(self, names: Iterable[str]) -> None:
        """Some databases cut a long name short without a word."""
        limit = self.connection.dialect.max_identifier_length
        for name in names:
            if len(name.encode()) > limit:
                raise Error(f"{quoted(name)} is too long: names here have up to {limit} bytes.")

    # Reading

    def execute(self, sql: str, *, streams: bool = False) -> sa.CursorResult[Any]:
        """Run SQL as it stands, whatever colons or percent signs it has."""
        options = {"no_parameters": True, "stream_results": streams}
        return self.connection.exec_driver_sql(sql, execution_options=options)

    def rows(self, sql: str, **parameters: object) -> Sequence[Any]:
        return self.connection.execute(sa.text(sql), parameters).all()

    def text_of(self, statement: sa.SelectBase) -> str:
        """A statement as the driver would be given it."""
        compiled = statement.compile(
            self.connection,
            schema_translate_map=self._translations or None,
            render_schema_translate=bool(self._translations),
            compile_kwargs={"render_postcompile": True},
        )
        return str(compiled)

    def split(self, script: str) -> list[str]:
        """The pieces in which the driver takes several statements."""
        return [script]

    def forgets_order(self, query: str) -> bool:
        """Whether this query, inside another, would need a LIMIT to keep its ORDER BY."""
        return False

    def before_fetching(self) -> None:
        """Keep the driver from changing the values of the statement that follows."""

    def whole(self, column: sa.ColumnElement[Any], description: Any) -> sa.ColumnElement[Any]:
        """What to select, so that a column arrives with all its digits."""
        return column

    def arrival(self, description: Any) -> Arrival | None:
        """How a column of a cursor's description arrives, if the description tells."""
        return None

    # Writing

    def reason_to_keep(self, table: str) -> str | None:
        """Why a table cannot go without harm to another."""
        if others := sorted(set(self._tables_referring_to(table))):
            return (
                f"a foreign key of {listed(others)} refers to it. "
                "Remove that key first, or choose another name"
            )
        return None

    def can_roll_back(self, table: str) -> bool:
        return True

    def shifts_utc(self, column: SqlType) -> bool:
        """Whether this column would take a time in UTC for one in another zone."""
        return False

    def copy_rows(self, source: sa.Table, target: sa.Table) -> None:
        self.connection.execute(target.insert().from_select([*target.columns], source.select()))

    def swap(self, old: list[str], new: Mapping[str, sa.Table], lock: str, outcome: str) -> None:
        """In one step, drop the old tables and give the new ones their names."""
        # The old ones are never renamed, since views and foreign keys would follow them.
        for name in old:
            sa.Table(name, sa.MetaData()).drop(self.connection)
        for name, table in new.items():
            self._rename(table, name)
        self.commit(outcome)

    def drop_spare_tables(self, own_lock: str) -> None:
        """Where `commits_ddl`, remove what finished, failed and killed changes have left."""

    def _rename(self, table: sa.Table, name: str) -> None:
        """Standard SQL has no RENAME."""
        renamed = table.to_metadata(sa.MetaData(), name=name)
        renamed.create(self.connection)
        self.copy_rows(table, renamed)
        table.drop(self.connection)

    def _tables_referring_to(self, table: str) -> list[str]:
        return [
            other
            for (_, other), keys in self.inspector.get_multi_foreign_keys(self.schema).items()
            if other != table and any(key["referred_table"] == table for key in keys)
        ]

"""MariaDB and MySQL: CREATE and DROP commit, but one RENAME moves any number of tables at once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

import sqlalchemy as sa

from sqlmine.messages import Error, quoted
from sqlmine.signals import committing
from sqlmine.store.remote import reading
from sqlmine.store.remote.columns import MariaDBTypes, SqlType
from sqlmine.store.remote.reading import Arrival
from sqlmine.store.remote.sessions.base import SPARE_PREFIX, Access, Session, spare_name

_LONGEST_NAME = 64
_SECONDS_A_DAY = 86_400
_LOCK_WAIT_TIMEOUT, _PARSE_ERROR = 1205, 1064
# The protocol's numbers for types.
_FLOAT, _DECIMAL = 4, 246
# Refuse, where the server would cut a value short, number a row 0 anew, or use another engine.
_STRICT_MODES = "STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION"
# The server takes a moment to notice a closed connection, and to free its locks.
_SECONDS_TO_FREE_A_LOCK = 2


class MariaDB(Session):
    dialect = "mysql"
    types = MariaDBTypes()
    table_options: ClassVar[Mapping[str, str]] = {
        f"{backend}_{option}": value
        for backend in ("mariadb", "mysql")
        for option, value in [
            ("engine", "InnoDB"),
            ("charset", "utf8mb4"),
            ("collate", "utf8mb4_bin"),
        ]
    }
    isolation = "REPEATABLE READ"
    commits_ddl = True
    reading_words = Session.reading_words | {"DESC"}

    def __init__(self, connection: sa.Connection) -> None:
        super().__init__(connection)
        self._locks: list[str] = []

    def wait_for(self, lock: str) -> None:
        if not self._take(lock, self.wait_seconds):
            raise self.busy()

    @staticmethod
    def is_lock_timeout(error: BaseException) -> bool:
        return error.args[:1] == (_LOCK_WAIT_TIMEOUT,)

    @staticmethod
    def is_syntax_error(error: BaseException) -> bool:
        return error.args[:1] == (_PARSE_ERROR,)

    @staticmethod
    def message_of(error: BaseException) -> str:
        match error.args:
            case (int(), str(message)):
                return message
        return str(error)

    @property
    def home(self) -> str:
        if (name := super().home) is None:
            raise Error("The URL names no database. Add one, as in mariadb://user@host/shop")
        return name

    def functions(self) -> Sequence[tuple[str, str]]:
        return self.rows("""
            SELECT routine_name, routine_definition FROM information_schema.routines
            WHERE routine_type = 'FUNCTION' AND routine_definition <> '' AND routine_schema <> 'sys'
        """)

    def names(self, schema: str | None) -> list[str]:
        return super().names(schema or self.home)

    def has_table(self, name: str) -> bool:
        return self.inspector.has_table(name, self.home)

    def column_types(self, table: str, schema: str | None) -> dict[str, SqlType]:
        """MariaDB's JSON is text with a check."""
        found = super().column_types(table, schema)
        # SQLAlchemy leaves a name's backticks doubled.
        types = {name.replace("``", "`"): kind for name, kind in found.items()}
        name = f"{self.quote(schema or self.home)}.{self.quote(table)}"
        definition = self.execute(f"SHOW CREATE TABLE {name}").scalars(1).one()
        for column in types:
            if f"CHECK (json_valid({self.quote(column)}))" in definition:
                types[column] = sa.JSON()
        return types

    def quote(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def require_names_fit(self, names: Iterable[str]) -> None:
        for name in names:
            if len(name) > _LONGEST_NAME:
                raise Error(
                    f"{quoted(name)} is too long: names here have up to {_LONGEST_NAME} characters."
                )

    def split(self, script: str) -> list[str]:
        from sqlmine.store.remote import scripts

        return scripts.split(script, self.dialect)

    def forgets_order(self, query: str) -> bool:
        from sqlmine.store.remote import scripts

        return scripts.is_ordered_without_limit(query, self.dialect)

    def whole(self, column: sa.ColumnElement[Any], description: Any) -> sa.ColumnElement[Any]:
        """The server sends only six digits of a FLOAT."""
        if description[1] != _FLOAT:
            return column
        return column.op("+")(sa.literal_column("0e0")).label(column.name)

    def arrival(self, description: Any) -> Arrival | None:
        _, code, _, _, width, scale, _ = description
        if code != _DECIMAL or width is None:
            return None
        sign_and_point = 2 if scale else 1
        return Arrival(reading.decimal(max(width - sign_and_point, 1), scale))

    def can_roll_back(self, table: str) -> bool:
        query = """
            SELECT 1 FROM information_schema.tables JOIN information_schema.engines USING (engine)
            WHERE table_schema = :schema AND table_name = :name AND transactions = 'YES'"""
        return bool(self.rows(query, schema=self.home, name=table))

    def shifts_utc(self, column: SqlType) -> bool:
        """A TIMESTAMP is given in the session's zone, which in summer may differ."""
        winter_and_summer = "UNIX_TIMESTAMP('2024-01-01'), UNIX_TIMESTAMP('2024-07-01')"
        return isinstance(column, sa.TIMESTAMP) and any(
            seconds % _SECONDS_A_DAY for seconds in self.rows(f"SELECT {winter_and_summer}")[0]
        )

    def swap(self, old: list[str], new: Mapping[str, sa.Table], lock: str, outcome: str) -> None:
        moves = [(name, spare_name(lock)) for name in old]
        moves += [(table.name, name) for name, table in new.items()]
        renames = (f"{self.qualified(name)} TO {self.qualified(to)}" for name, to in moves)
        self.connection.commit()
        with committing(outcome):
            self.execute(f"RENAME TABLE {', '.join(renames)}")

    def drop_spare_tables(self, own_lock: str) -> None:
        for name in self.inspector.get_table_names(self.home):
            if name.startswith(SPARE_PREFIX):
                lock = name.removeprefix(SPARE_PREFIX).partition("_")[0]
                # While its lock is taken, the table may be another writer's work.
                if self._take(lock, _SECONDS_TO_FREE_A_LOCK if lock == own_lock else 0):
                    self.execute(f"DROP TABLE IF EXISTS {self.qualified(name)}")

    @contextmanager
    def _configured(self, access: Access) -> Iterator[None]:
        settings: dict[str, str] = {}
        if access == "read":
            # For the session: START TRANSACTION READ ONLY ends at the first DROP, and allows it.
            is_mariadb = getattr(self.connection.dialect, "is_mariadb", False)
            settings = {"tx_read_only" if is_mariadb else "transaction_read_only": "1"}
        if access == "change":
            settings = {
                "sql_mode": f"CONCAT(@@sql_mode, ',{_STRICT_MODES}')",
                "lock_wait_timeout": str(self.wait_seconds),
                "innodb_lock_wait_timeout": str(self.wait_seconds),
            }
        earlier = {name: self.rows(f"SELECT @@session.{name}")[0][0] for name in settings}
        try:
            for name, value in settings.items():
                self.execute(f"SET SESSION {name} = {value}")
            yield
        finally:
            if not self.connection.invalidated:
                for name, value in earlier.items():
                    self.connection.execute(sa.text(f"SET SESSION {name} = :v"), {"v": value})
                for lock in self._locks:
                    self.rows("SELECT RELEASE_LOCK(:name)", name=lock)

    def _take(self, lock: str, seconds: int) -> bool:
        name = f"sqlmine_{lock}"
        [(is_taken,)] = self.rows("SELECT GET_LOCK(:name, :seconds)", name=name, seconds=seconds)
        if is_taken:
            self._locks.append(name)
        return bool(is_taken)

    def _tables_referring_to(self, table: str) -> list[str]:
        query = """
            SELECT constraint_schema, table_name FROM information_schema.referential_constraints
            WHERE unique_constraint_schema = :schema AND referenced_table_name = BINARY :name"""
        found = self.rows(query, schema=self.home, name=table)
        return [name for schema, name in found if (schema, name) != (self.home, table)]

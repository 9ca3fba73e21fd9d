"""What the names in DuckDB's SQL stand for."""

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from sqlmine.engine import DuckEngine, Relation
from sqlmine.engine.duck import translated_errors
from sqlmine.messages import Error
from sqlmine.store.inputs import Catalog, Found, Macro, Name

_NO_SUCH_NAME = (duckdb.CatalogException, duckdb.BinderException, duckdb.ParserException)


class _Entry(NamedTuple):
    database: str
    schema: str
    file: str | None
    definition: str | None
    is_on_search_path: bool

    def is_in(self, qualifiers: Name) -> bool:
        """One qualifier may be a schema's name or a database's."""
        database, schema = self.database.lower(), self.schema.lower()
        spellings = [(database, schema), (schema,)]
        if self.is_on_search_path or schema == "main":
            spellings.append((database,))
        return tuple(part.lower() for part in qualifiers) in spellings


class DuckCatalog(Catalog):
    dialect = "duckdb"

    def __init__(self, engine: DuckEngine) -> None:
        self._engine = engine

    def has(self, quoted_name: str) -> bool:
        """Only the catalog is asked. FROM would go on to files, extensions and Python variables."""
        described = Relation.named(f"pragma_table_info({self._engine.text(quoted_name)})")
        try:
            self._engine.columns(described)
        except Error as error:
            if isinstance(error.__cause__, _NO_SUCH_NAME):
                return False
            raise
        return True

    def look_up(self, name: Name, home: Name) -> list[Found]:
        qualifiers, table = name[:-1], name[-1]
        named = self._engine.query("store/named", name=table)
        entries = [_Entry(*row) for row in self._rows(named)]
        if qualifiers:
            meant = [entry for entry in entries if entry.is_in(qualifiers)]
        else:
            at_home = [entry for entry in entries if entry.is_in(home)]
            # Whether a view takes a temporary table or its neighbour depends on the session.
            temporary = [entry for entry in entries if entry.database == "temp"]
            on_path = [entry for entry in entries if entry.is_on_search_path]
            meant = [*at_home, *temporary] if at_home else temporary or on_path
        return [self._found(entry, table) for entry in meant]

    def macros(self) -> dict[str, list[Macro]]:
        macros = defaultdict(list)
        for name, parameters, body in self._rows(self._engine.query("store/macros")):
            macros[name].append(Macro(parameters, body))
        return dict(macros)

    def constant(self, expression: str) -> object:
        with suppress(Error):
            return self._rows(Relation.of(f"SELECT TRY({expression})"))[0][0]
        return None

    def folders(self) -> list[Path]:
        folders = str(self.constant("current_setting('file_search_path')") or "")
        return [Path(folder) for folder in folders.split(",") if folder]

    def _rows(self, query: Relation) -> list[tuple[Any, ...]]:
        self._engine.columns(query)  # an error in binding does not abort a caller's transaction
        return self._engine.rows(query.query)

    def _memory(self) -> Hashable:
        """Two connections may share a file, but each has its own memory."""
        return self._engine.connection

    def _found(self, entry: _Entry, table: str) -> Found:
        database = entry.file or (self._memory(), entry.database)
        identity = (database, entry.schema.lower(), table.lower())
        return Found(identity, entry.definition, home=(entry.database, entry.schema))


class RelationCatalog(DuckCatalog):
    """The names of a DuckDB relation's own connection, which need not be the engine's."""

    def __init__(self, engine: DuckEngine, relation: duckdb.DuckDBPyRelation) -> None:
        super().__init__(engine)
        self._relation = relation

    def as_query(self, source: object) -> str | None:
        with translated_errors():
            return self._relation.sql_query()

    def _rows(self, query: Relation) -> list[tuple[Any, ...]]:
        # A relation does not give its connection away, but it does run a subquery there.
        with translated_errors():
            one_row = self._relation.limit(0).aggregate("count(*)")
            [(rows,)] = one_row.project(f"(SELECT list(row(*COLUMNS(*))) FROM {query})").fetchall()
        return rows or []

    def _memory(self) -> Hashable:
        with suppress(Error):  # DuckDB takes only the connection's own relations
            self._engine.register(self._relation)
            return super()._memory()
        return self

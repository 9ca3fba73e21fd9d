"""What the names in DuckDB's SQL stand for."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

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
        entries = [_Entry(*row) for row in self._engine.fetch("store/named", name=table)]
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
        for name, parameters, body in self._engine.rows(
            "SELECT lower(function_name), parameters, macro_definition FROM duckdb_functions() "
            "WHERE NOT internal AND macro_definition IS NOT NULL"
        ):
            macros[name].append(Macro(parameters, body))
        return dict(macros)

    def constant(self, expression: str) -> object:
        # Bound first, and computed under TRY: neither aborts a caller's transaction.
        value = Relation.of(f"SELECT TRY({expression})")
        with suppress(Error):
            self._engine.columns(value)
            return self._engine.value(value.query)
        return None

    def folders(self) -> list[Path]:
        folders = self._engine.value("SELECT current_setting('file_search_path')")
        return [Path(folder) for folder in folders.split(",") if folder]

    def as_query(self, source: object) -> str | None:
        if not isinstance(source, duckdb.DuckDBPyRelation):
            return None
        with translated_errors():
            return source.sql_query()

    def _found(self, entry: _Entry, table: str) -> Found:
        # Two connections may share a file, but each has its own memory.
        database = entry.file or (id(self._engine.connection), entry.database)
        identity = (database, entry.schema.lower(), table.lower())
        return Found(identity, entry.definition, home=(entry.database, entry.schema))

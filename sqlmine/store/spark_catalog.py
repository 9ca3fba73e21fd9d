"""What the names in Spark's SQL stand for. Spark's own planner sees through its views."""

import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from sqlmine.engine import Relation
from sqlmine.engine.spark import DataFrame, SparkEngine, spark_errors
from sqlmine.messages import Error
from sqlmine.store.inputs import Catalog, Found, Name

if TYPE_CHECKING:
    from pyspark.sql.catalog import Table

# In an analysed plan, every table and lasting view stands under its full name.
_FULL_NAME = re.compile(r"^[\s:+|-]*SubqueryAlias (.+\..+)$", re.MULTILINE)


class SparkCatalog(Catalog):
    dialect = "spark"

    def __init__(self, engine: SparkEngine) -> None:
        self._engine = engine

    def described(self, name: Name) -> "Table | None":
        # Spark refuses even to look up a name that it would not allow for a table.
        if len(name) > 3 or not all(re.fullmatch(r"[^./]+", part) for part in name):
            return None
        catalog, table = self._engine.session.catalog, self._engine.name(*name)
        with spark_errors():
            return catalog.getTable(table) if catalog.tableExists(table) else None

    def look_up(self, name: Name, home: Name) -> list[Found]:
        with suppress(Error):  # a word that cannot be a name
            if self.described(name):
                return self.planned(f"SELECT * FROM {self._engine.name(*name)}")
        return []

    def planned(self, query: str) -> list[Found]:
        # As a subquery it cannot be a command, which Spark would run.
        rows = Relation.of(query.strip().rstrip(";")).select()
        try:
            with spark_errors():
                files = [_as_path(uri) for uri in self._engine.frame(rows.query).inputFiles()]
        except Error:
            files = []
        plan = self._engine.value(f"EXPLAIN EXTENDED {rows.query}")
        names = {name.replace("`", "").lower() for name in _FULL_NAME.findall(plan)}
        return [Found(rows.query, files=files), *map(Found, names)]

    def as_query(self, source: object) -> str | None:
        return self._engine.register(source).query if isinstance(source, DataFrame) else None


def _as_path(uri: str) -> Path:
    return Path(unquote(re.sub(r"^file:(//)?", "", uri)))

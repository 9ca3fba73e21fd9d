"""Rows that stay in the database until they are asked for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from sqlmine import display, export
from sqlmine.engine import Engine
from sqlmine.engine.duck import translated_errors
from sqlmine.messages import Error
from sqlmine.options import Spec, parsed

if TYPE_CHECKING:
    import duckdb
    import pandas
    import polars
    import pyarrow

PREVIEW_ROWS = 20


class Result:
    """An ordered table of results, fetched on demand."""

    def __init__(
        self,
        engine: Engine,
        query: str,
        *,
        length: int | None = None,
        head: Callable[[int], str] | None = None,
        inputs: Sequence[Path] = (),
    ) -> None:
        """`head` gives a quicker query for the first rows; `inputs` are never written over."""
        self.engine = engine
        self.query = query
        self.inputs = inputs
        self._length = length
        self._head = head or (lambda n: f"SELECT * FROM (\n{query}\n) LIMIT {n}")

    @staticmethod
    def of(engine: Engine, columns: Mapping[str, str], rows: Sequence[Sequence[Any]]) -> "Result":
        """A few rows that were computed in Python. `columns` gives names and SQL types."""
        return Result(engine, engine.render("export/values", columns=columns, rows=rows))

    def __len__(self) -> int:
        if self._length is None:
            self._length = int(self.engine.value(f"SELECT count(*) FROM (\n{self.query}\n)"))
        return self._length

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows())

    @cached_property
    def columns(self) -> list[str]:
        return list(self.engine.columns(self.query))

    def limit(self, n: int) -> "Result":
        """The first `n` rows."""
        n = parsed(n, Spec(int, "", least=0), "--limit")
        length = None if self._length is None else min(n, self._length)
        return Result(self.engine, self._head(n), length=length, inputs=self.inputs)

    def rows(self) -> list[dict[str, Any]]:
        engine, query = self.engine.local(self.query)
        names, rows = engine.records(query)
        return [dict(zip(names, row, strict=True)) for row in rows]

    @property
    def relation(self) -> "duckdb.DuckDBPyRelation":
        """The rows as a DuckDB relation, to filter, join or aggregate further."""
        engine, query = self.engine.local(self.query)
        return engine.relation(query)

    def to_pandas(self) -> "pandas.DataFrame":
        with _needing("pandas"):
            return cast("pandas.DataFrame", self.relation.df())

    def to_polars(self) -> "polars.DataFrame":
        with _needing("polars pyarrow"):
            return cast("polars.DataFrame", self.relation.pl())

    def to_arrow(self) -> "pyarrow.Table":
        with _needing("pyarrow"):
            return self.relation.to_arrow_table()

    def write(self, path: str | PathLike[str]) -> None:
        """Write a .csv, .json or .parquet file. An existing file is replaced only on success."""
        export.check_target(Path(path), self.inputs)
        export.write(*self.engine.local(self.query), Path(path))

    def preview(self, limit: int | None = None) -> display.Preview:
        limit = PREVIEW_ROWS if limit is None else limit
        rows = self.limit(limit).rows()
        total = len(rows) if len(rows) < limit else len(self)
        columns = list(rows[0]) if rows else self.columns
        return display.Preview(columns, [list(row.values()) for row in rows], total)

    def text(self, limit: int | None = None) -> str:
        """The first rows, laid out for a terminal."""
        return self.preview(limit).text()

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return self.preview().html()


@contextmanager
def _needing(packages: str) -> Iterator[None]:
    try:
        with translated_errors():
            yield
    except ImportError as error:
        raise Error(f"This needs more packages: pip install {packages}") from error

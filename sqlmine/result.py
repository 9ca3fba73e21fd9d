"""Rows that stay in the database until they are asked for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import TYPE_CHECKING, Any

from sqlmine import display, export, handing
from sqlmine.engine import Engine, Relation, job
from sqlmine.engine.base import FileFinder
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
        rows: Relation,
        *,
        length: int | None = None,
        head: Callable[[int], Relation] | None = None,
    ) -> None:
        """`head` gives the first rows more quickly than a LIMIT on all of them would."""
        self.engine = engine
        self.content = rows
        self.inputs: Sequence[FileFinder] = tuple(engine.inputs)
        self._length = length
        self._head = head or (lambda n: rows.select("*", f"LIMIT {n}"))
        engine.scratch.keep(self, rows)

    @staticmethod
    def of(engine: Engine, columns: Mapping[str, str], rows: Sequence[Sequence[Any]]) -> "Result":
        """A few rows that were computed in Python. `columns` gives names and SQL types."""
        return Result(engine, engine.query("export/values", columns=columns, rows=rows))

    @job
    def __len__(self) -> int:
        if self._length is None:
            self._length = int(self.engine.value(f"SELECT count(*) FROM {self.content}"))
        return self._length

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows())

    @property
    @job
    def columns(self) -> list[str]:
        """The names of the columns."""
        return list(self.engine.columns(self.content))

    @job
    def limit(self, n: int) -> "Result":
        """The first `n` rows."""
        n = parsed(n, Spec(int, "", least=0), "--limit")
        length = None if self._length is None else min(n, self._length)
        self.engine.inputs += self.inputs
        return Result(self.engine, self._head(n), length=length)

    @job
    def rows(self) -> list[dict[str, Any]]:
        """Every row, as a dict."""
        return handing.to_dicts(*self.engine.local(self.content))

    @property
    @job
    def relation(self) -> "duckdb.DuckDBPyRelation":
        """The rows as a DuckDB relation, to filter or join. They then stay until `close`.

        It is DuckDB's own object, so it does not take turns with other threads.
        """
        engine, local = self.engine.local(self.content)
        return engine.lend(local)

    @job
    def to_pandas(self) -> "pandas.DataFrame":
        """Every row, as a pandas frame."""
        with _needing("pandas"):
            return handing.to_pandas(*self.engine.local(self.content))

    @job
    def to_polars(self) -> "polars.DataFrame":
        """Every row, as a Polars frame."""
        with _needing("polars pyarrow"):
            import polars

            table = self._arrow()
            if any("month_day_nano_interval" in str(kind) for kind in table.schema.types):
                return handing.to_polars(*self.engine.local(self.content))
            return polars.DataFrame(table)

    @job
    def to_arrow(self) -> "pyarrow.Table":
        """Every row, as an Arrow table."""
        with _needing("pyarrow"):
            return self._arrow()

    @job
    def write(self, path: str | PathLike[str]) -> None:
        """Write a .csv, .json, .parquet or .xlsx file. An old file is replaced only on success."""
        target = export.as_path(path)
        export.check_target(target, self.inputs)
        export.write(*self.engine.local(self.content), target)

    @job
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
        return (
            f"<{type(self).__name__} of a closed database>"
            if self.engine.is_closed
            else self.text()
        )

    def _repr_html_(self) -> str | None:
        return None if self.engine.is_closed else self.preview().html()

    def _arrow(self) -> "pyarrow.Table":
        return handing.to_arrow(*self.engine.local(self.content))


class Figures(Result, ABC):
    """A result that is a table, and also one JSON object."""

    @abstractmethod
    def to_json(self) -> str:
        """All the figures, as one object."""

    @job
    def write(self, path: str | PathLike[str]) -> None:
        """A .json file holds the object of `to_json`; .csv, .parquet and .xlsx hold the table."""
        target = export.as_path(path)
        if target.suffix.lower() != ".json":
            super().write(target)
            return
        export.check_target(target, self.inputs)
        with export.replacing(target) as draft:
            draft.write_text(self.to_json() + "\n", encoding="utf-8")


@contextmanager
def _needing(packages: str) -> Iterator[None]:
    try:
        with translated_errors():
            yield
    except ImportError as error:
        raise Error(f"This needs more packages: pip install {packages}") from error

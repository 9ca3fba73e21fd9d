"""Writes rows as CSV, JSON, Parquet or an Excel workbook."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmine import handing
from sqlmine.engine import EmbeddedEngine, Relation
from sqlmine.engine.base import FileFinder
from sqlmine.messages import Error, quoted
from sqlmine.signals import committing

SUFFIXES = (".csv", ".json", ".parquet", ".xlsx")

# A header is guarded as a value is; see sql/export/_guard.sql.
_LIKE_A_FORMULA = re.compile(r"'*[-=+@\t\r\n]")
_NESTED_TYPE = re.compile(r"\]$|^STRUCT|^MAP")
# In a type's text: a quoted name or value, which is to be passed over, or a 128-bit integer.
_HUGE_INTEGER = re.compile(r"""("[^"]*"|'[^']*')|\bU?HUGEINT\b(?! )""")


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise Error(f"Name the file to write with text or a Path, not {type(path).__name__}.")
    return Path(path)


def check_target(
    path: Path, inputs: Iterable[FileFinder], suffixes: Iterable[str] = SUFFIXES
) -> None:
    if path.suffix.lower() not in suffixes:
        raise Error(f"Cannot write {quoted(path)}: its name must end in {', '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise Error(f"Cannot write {quoted(path)}: there is no folder {quoted(path.parent)}.")
    read = (file for find in inputs for file in find())
    if path.exists() and any(file.exists() and path.samefile(file) for file in read):
        raise Error(f"{quoted(path)} is an input of this job. Write to another file.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the place of `path` only once it is whole."""
    target = path.resolve()
    try:
        with TemporaryDirectory(prefix=".sqlmine-", dir=target.parent) as folder:
            draft = Path(folder, f"draft{path.suffix}")
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            with committing(f"{quoted(path)} was written"):
                draft.replace(target)
    except OSError as error:
        raise Error(f"Cannot write {quoted(path)}: {error.strerror}.") from error


def write(engine: EmbeddedEngine, rows: Relation, path: Path) -> None:
    rows = rows.select()  # tells columns of one name apart
    columns = engine.columns(rows)
    format = path.suffix.lower()[1:]
    if format == "xlsx":
        _write_workbook(engine, rows, list(columns), path)
        return
    casts = _parquet_casts(columns) if format == "parquet" else {}
    is_lone_text = format == "csv" and _is_lone_text(columns)
    if casts or is_lone_text:
        rows = engine.store(rows, "exported")  # computed once, though read twice
    _require_fit(engine, rows, columns, casts)
    with replacing(path) as draft:
        engine.fetch(
            "export/copy",
            rows=rows,
            columns=columns,
            nested={name for name, kind in columns.items() if _NESTED_TYPE.search(kind)},
            headers={name: _guarded_name(name) if format == "csv" else name for name in columns},
            casts=casts,
            quotes_all=is_lone_text and _looks_delimited(engine, rows, *columns),
            format=format,
            path=draft,
        )


def _write_workbook(engine: EmbeddedEngine, rows: Relation, columns: list[str], path: Path) -> None:
    from sqlmine import workbook  # only here, since its library is slow to import

    table = engine.store(rows.select("*", f"LIMIT {workbook.MOST_ROWS + 1}"), "exported")
    if table.rows > workbook.MOST_ROWS:
        raise Error(
            f"A sheet holds only {workbook.MOST_ROWS:,} rows. Add --limit, or write CSV or Parquet."
        )
    with replacing(path) as draft:
        workbook.write(draft, columns, handing.to_dicts(engine, table))


def unguarded_name(header: str) -> str:
    """A column's name, from the header of a CSV file that we may have written."""
    is_guarded = header.startswith("'") and _LIKE_A_FORMULA.match(header)
    return header[1:] if is_guarded else header


def _guarded_name(name: str) -> str:
    return f"'{name}" if _LIKE_A_FORMULA.match(name) else name


def _is_lone_text(columns: Mapping[str, str]) -> bool:
    first, *others = columns.values()
    return not others and first.startswith(("VARCHAR", "ENUM"))


def _looks_delimited(engine: EmbeddedEngine, rows: Relation, column: str) -> bool:
    """A file of one column has no commas, so a reader would take a bare ; for its delimiter."""
    condition = f"regexp_matches({engine.name(column)}::VARCHAR, '[;|\\t]')"
    return bool(engine.rows(rows.select("1", f"WHERE {condition} LIMIT 1").query))


def _parquet_casts(columns: Mapping[str, str]) -> dict[str, str]:
    """How to store the columns whose values Parquet may not keep.

    It has no 128-bit integers, which DuckDB would write as doubles, and only coarse intervals.
    """
    casts = {}
    for column, kind in columns.items():
        stored = _HUGE_INTEGER.sub(lambda match: match[1] or "DECIMAL(38, 0)", kind)
        if stored != kind or kind == "INTERVAL":
            casts[column] = stored
    return casts


def _require_fit(
    engine: EmbeddedEngine, rows: Relation, columns: Mapping[str, str], casts: Mapping[str, str]
) -> None:
    for column, stored in casts.items():
        context = {"rows": rows, "column": column, "type": columns[column], "stored": stored}
        for (value,) in engine.fetch("export/parquet_misfit", **context):
            raise Error(
                f"Column {quoted(column)} holds {quoted(value)}, which Parquet cannot keep "
                "exactly. Write CSV or JSON, or cast the column to text."
            )

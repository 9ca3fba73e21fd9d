"""Parquet files. They are read where they lie, and folders such as year=2024 add columns."""

import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from sqlmine.engine import Engine, Relation
from sqlmine.messages import folded, quoted
from sqlmine.sources import damage, names
from sqlmine.sources.dataset import Dataset
from sqlmine.sources.decoding import draft_in, is_awkward, reading, require_content, suffix_of
from sqlmine.sources.paths import Files, literal_pattern
from sqlmine.sources.request import Request

_NO_VALUE = ("NULL", "__HIVE_DEFAULT_PARTITION__")
_PARTITION_TYPES = ("BIGINT", "DATE", "TIMESTAMP")


@dataclass(frozen=True)
class _Partition:
    name: str
    type: str
    values: list[str | None]
    """One for each file."""


def read(engine: Engine, files: Files, request: Request, folder: Path) -> Dataset:
    paths = [_readable(path, folder).absolute() for path in files.paths]
    patterns = [literal_pattern(path) for path in paths]

    def scan(partitions: Sequence[_Partition]) -> Relation:
        context = {"paths": paths, "patterns": patterns, "file": engine.scratch.name("file")}
        return engine.query("sources/parquet_files", partitions=partitions, **context)

    with damage.named(files, "Parquet"):
        columns = engine.columns(rows := scan([]))
    if partitions := _partitions(engine, files, columns):
        columns = engine.columns(rows := scan(partitions))
    if names.numbered_twins(columns):
        written = _written_names(engine, patterns, columns)
        columns = engine.columns(rows := names.renamed(engine, rows, written, request))
    used = request.uses(columns)
    needed = rows.select(", ".join(map(engine.name, used)) or "*")
    with damage.named(files, "Parquet"):
        if engine.in_callers_transaction:
            damage.rehearse(needed)
        if any(map(is_awkward, files.paths)):  # the copies do not outlive this call
            rows = engine.store(needed, "parquet")
    return Dataset(rows, {name: columns[name] for name in request.choose(columns)})


def require_undamaged(engine: Engine, files: Files) -> None:
    """Read the files whole. That is slow, so it is for finding the cause of a failure."""
    for path in files.paths:
        if suffix_of(path) == ".parquet" and not is_awkward(path):
            context = {"patterns": [literal_pattern(path)], "partitions": []}
            with damage.named(quoted(path), "Parquet"):
                damage.rehearse(engine.query("sources/parquet_files", **context))


def _readable(path: Path, folder: Path) -> Path:
    require_content(path)
    with reading(path):
        return shutil.copyfile(path, draft_in(folder)) if is_awkward(path) else path


def _partitions(engine: Engine, files: Files, columns: Collection[str]) -> list[_Partition]:
    """The columns that the folders below the source name, and that the files lack."""
    by_file = [_folder_values(files.folders_of(path)) for path in files.paths]
    partitions = []
    for name in sorted({name for values in by_file for name in values}):
        if folded(name) not in map(folded, columns):
            values = [each.get(name) for each in by_file]
            partitions.append(_Partition(name, _type_of(engine, values), values))
    return partitions


def _folder_values(folders: Sequence[str]) -> dict[str, str | None]:
    pairs = (folder.partition("=") for folder in folders)
    return {
        unquote(name): None if value in _NO_VALUE else unquote(value)
        for name, equals, value in pairs
        if name and equals
    }


def _type_of(engine: Engine, values: Collection[str | None]) -> str:
    """The first type that changes none of the values, so that 007 stays text."""
    listed = ", ".join(engine.text(value) for value in set(values) if value is not None)
    for kind in _PARTITION_TYPES:
        is_same = f"TRY_CAST(value AS {kind})::VARCHAR IS NOT DISTINCT FROM value"
        if engine.value(f"SELECT bool_and({is_same}) FROM unnest([{listed}]::VARCHAR[]) t(value)"):
            return kind
    return "VARCHAR"


def _written_names(engine: Engine, patterns: Sequence[str], columns: Collection[str]) -> list[str]:
    """DuckDB gives a file's columns t and T as t and T_1."""
    schema = f"parquet_schema([{', '.join(map(engine.text, patterns))}])"
    written = {name for (name,) in engine.rows(f"SELECT DISTINCT name FROM {schema}")}
    twins = names.numbered_twins(columns)
    return [name if name in written else twins.get(name, name) for name in columns]

"""What every store says when it will not write, in the same words."""

from collections.abc import Iterable

from sqlmine.messages import Error, listed, quoted


def read_only() -> Error:
    return Error("The database is open read-only, so nothing can be stored in it.")


def already_exists(table: str) -> Error:
    return Error(f"{quoted(table)} already exists. Add --replace to overwrite it.")


def not_an_ordinary_table(name: str) -> Error:
    return Error(f"{quoted(name)} is not an ordinary table. Choose another name.")


def no_such_columns(table: str, columns: Iterable[str]) -> Error:
    return Error(f"The table {quoted(table)} has no column {listed(columns)}.")


def cannot_append(table: str, column: str, reason: str) -> Error:
    """`reason` goes on from the column's name, as in "is INTEGER, which would change ..."."""
    return Error(f"Cannot append: column {quoted(column)} of {quoted(table)} {reason}")

"""Writes the user's tables in a Spark catalog, which has no transactions."""

import os
from contextlib import ExitStack, suppress

from sqlmine.engine import Relation
from sqlmine.engine.spark import SparkEngine
from sqlmine.messages import Error, folded, quoted
from sqlmine.signals import committing
from sqlmine.store.base import WriteMode, outcome_of_writing

_WHOLE_NUMBERS = {"TINYINT", "SMALLINT", "INTEGER", "BIGINT"}


def write(engine: SparkEngine, table: str, rows: Relation, mode: WriteMode) -> None:
    if mode == "replace":
        _swap(engine, table, rows)
        return
    # Writing and committing are one statement, so the slow part is done first, and can be stopped.
    computed = engine.store(rows, "outgoing")
    name = engine.name(*table.split("."))
    if mode == "append":
        _check_fits(engine, table, computed)
    statement = f"INSERT INTO {name} BY NAME" if mode == "append" else f"CREATE TABLE {name} AS"
    with committing(outcome_of_writing(table, mode)):
        engine.rows(f"{statement}\n{computed.query}")


def attempt(engine: SparkEngine, statement: str) -> None:
    """Clean up, without hiding the error or the success that made it necessary."""
    with suppress(Error):
        engine.rows(statement)


def _swap(engine: SparkEngine, table: str, rows: Relation) -> None:
    """The earlier table is dropped only once the new one is whole, and has its name."""
    edition = os.urandom(4).hex()
    draft, former = f"{table}_new_{edition}", f"{table}_old_{edition}"

    def name(table: str) -> str:
        return engine.name(*table.split("."))

    def renaming(old: str, new: str) -> str:
        without_catalog = new.split(".")[-2:]
        return f"ALTER TABLE {name(old)} RENAME TO {engine.name(*without_catalog)}"

    with ExitStack() as undo:
        undo.callback(attempt, engine, f"DROP TABLE IF EXISTS {name(draft)}")
        engine.rows(f"CREATE TABLE {name(draft)} AS\n{rows.query}")
        with committing(outcome_of_writing(table, "replace")):
            undo.callback(attempt, engine, renaming(former, table))
            engine.rows(renaming(table, former))
            engine.rows(renaming(draft, table))
            undo.pop_all()
            attempt(engine, f"DROP TABLE {name(former)}")


def _check_fits(engine: SparkEngine, table: str, rows: Relation) -> None:
    """Appending casts silently: 1.5 would become 1. Only a whole number too large is caught."""
    target = Relation.named(engine.name(*table.split(".")))
    existing = {folded(name): kind for name, kind in engine.columns(target).items()}
    for name, given in engine.columns(rows).items():
        wanted = existing.get(folded(name))
        if wanted is None:
            raise Error(f"The table {quoted(table)} has no column {quoted(name)}.")
        refusal = f"Cannot append: column {quoted(name)} of {quoted(table)}"
        if given != wanted and not {given, wanted} <= _WHOLE_NUMBERS:
            raise Error(
                f"{refusal} is {wanted}, but the new rows hold {given}. Cast them in a query."
            )
        if given == "TIMESTAMP" and (
            skipped := engine.fetch("store/skipped_time", rows=rows, target=target, column=name)
        ):
            raise Error(f"{refusal} is in Spark's time zone, whose clocks skip {skipped[0][0]}.")

"""Writes the user's tables in a Spark catalog, which has no transactions."""

import os
from contextlib import ExitStack, suppress

from sqlmine.engine import Relation
from sqlmine.engine.spark import SparkEngine
from sqlmine.messages import Error, folded
from sqlmine.signals import committing
from sqlmine.store import refusals
from sqlmine.store.base import WriteMode, outcome_of_writing

_WHOLE_NUMBERS = {"TINYINT", "SMALLINT", "INTEGER", "BIGINT"}


def write(engine: SparkEngine, table: str, rows: Relation, mode: WriteMode) -> None:
    if mode == "replace":
        _swap(engine, table, rows)
        return
    # Writing and committing are one statement, so the slow part is done first, and can be stopped.
    computed = engine.store(rows, "outgoing")
    name = full_name(engine, table)
    if mode == "append":
        _check_fits(engine, table, computed)
    statement = f"INSERT INTO {name} BY NAME" if mode == "append" else f"CREATE TABLE {name} AS"
    with committing(outcome_of_writing(table, mode)):
        engine.rows(f"{statement}\n{computed.query}")


def full_name(engine: SparkEngine, table: str) -> str:
    """A name such as schema.table, with each part quoted."""
    return engine.name(*table.split("."))


def attempt(engine: SparkEngine, statement: str) -> None:
    """Clean up, without hiding the error or the success that made it necessary."""
    with suppress(Error):
        engine.rows(statement)


def _swap(engine: SparkEngine, table: str, rows: Relation) -> None:
    """The earlier table is dropped only once the new one is whole, and has its name."""
    edition = os.urandom(4).hex()
    draft, former = f"{table}_new_{edition}", f"{table}_old_{edition}"

    def renaming(old: str, new: str) -> str:
        without_catalog = new.split(".")[-2:]
        return f"ALTER TABLE {full_name(engine, old)} RENAME TO {engine.name(*without_catalog)}"

    with ExitStack() as undo:
        undo.callback(attempt, engine, f"DROP TABLE IF EXISTS {full_name(engine, draft)}")
        engine.rows(f"CREATE TABLE {full_name(engine, draft)} AS\n{rows.query}")
        with committing(outcome_of_writing(table, "replace")):
            undo.callback(attempt, engine, renaming(former, table))
            engine.rows(renaming(table, former))
            engine.rows(renaming(draft, table))
            undo.pop_all()
            attempt(engine, f"DROP TABLE {full_name(engine, former)}")


def _check_fits(engine: SparkEngine, table: str, rows: Relation) -> None:
    """Appending casts silently: 1.5 would become 1. Only a whole number too large is caught."""
    target = Relation.named(full_name(engine, table))
    existing = {folded(name): kind for name, kind in engine.columns(target).items()}
    for name, given in engine.columns(rows).items():
        wanted = existing.get(folded(name))
        if wanted is None:
            raise refusals.no_such_columns(table, [name])
        if given != wanted and not {given, wanted} <= _WHOLE_NUMBERS:
            reason = f"is {wanted}, but the new rows hold {given}. Cast them in a query."
            raise refusals.cannot_append(table, name, reason)
        if given == "TIMESTAMP":
            skipped = engine.fetch("store/skipped_time", rows=rows, target=target, column=name)
            for (time,) in skipped:
                reason = f"is in Spark's time zone, whose clocks skip {time}."
                raise refusals.cannot_append(table, name, reason)

"""The one place that renders SQL, runs it, and turns an engine's errors into ours."""

from sqlmine.engine.base import LOCK_WAIT_SECONDS, DataError, EmbeddedEngine, Engine, job
from sqlmine.engine.duck import DuckEngine
from sqlmine.engine.relation import Relation, Table

__all__ = [
    "LOCK_WAIT_SECONDS",
    "DataError",
    "DuckEngine",
    "EmbeddedEngine",
    "Engine",
    "Relation",
    "Table",
    "job",
]

"""The one place that renders SQL, runs it, and turns an engine's errors into ours."""

from sqlmine.engine.base import DataError, Engine, Table
from sqlmine.engine.duck import DuckEngine

__all__ = ["DataError", "DuckEngine", "Engine", "Table"]

"""Association rules and classifiers, computed in SQL where the data is."""

from importlib import import_module
from typing import TYPE_CHECKING

from sqlmine.messages import Error

if TYPE_CHECKING:
    from sqlmine.database import Database, connect
    from sqlmine.options.classifiers import KNN, NaiveBayes, Parzen
    from sqlmine.result import Result

__all__ = ["KNN", "Database", "Error", "NaiveBayes", "Parzen", "Result", "connect"]

# Imported on first use, so that `sqlmine --help` does not wait for DuckDB.
_HOMES = {
    "connect": "database",
    "Database": "database",
    "Result": "result",
    "KNN": "options.classifiers",
    "Parzen": "options.classifiers",
    "NaiveBayes": "options.classifiers",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sqlmine' has no attribute {name!r}")
    return getattr(import_module(f"sqlmine.{_HOMES[name]}"), name)

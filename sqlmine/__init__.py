"""Association rules and classifiers, computed in SQL where the data is.

`connect` gives a `Database`, whose methods mirror the commands:

>>> import sqlmine
>>> with sqlmine.connect() as db:
...     rules = db.rules([["tea", "jam"], ["tea", "jam"], ["tea"]], min_confidence=1, min_count=2)
...     [(rule["antecedent"], rule["consequent"]) for rule in rules]
[(['jam'], ['tea'])]
"""

from importlib import import_module
from typing import TYPE_CHECKING

from sqlmine.messages import Error

if TYPE_CHECKING:
    from sqlmine.association.compare import Comparison
    from sqlmine.association.hits import HitRates
    from sqlmine.association.mined import Mined
    from sqlmine.classify.curve import Curve
    from sqlmine.classify.evaluation import Evaluation
    from sqlmine.classify.model import Model
    from sqlmine.database import Database, connect
    from sqlmine.options.classifiers import KNN, Auto, NaiveBayes, Parzen
    from sqlmine.result import Result

    __version__: str

__all__ = [
    "KNN",
    "Auto",
    "Comparison",
    "Curve",
    "Database",
    "Error",
    "Evaluation",
    "HitRates",
    "Mined",
    "Model",
    "NaiveBayes",
    "Parzen",
    "Result",
    "connect",
]

# Imported on first use, so that `sqlmine --help` does not wait for DuckDB.
_HOMES = {
    "connect": "database",
    "Database": "database",
    "Result": "result",
    "Mined": "association.mined",
    "Comparison": "association.compare",
    "HitRates": "association.hits",
    "Model": "classify.model",
    "Curve": "classify.curve",
    "Evaluation": "classify.evaluation",
    "Auto": "options.classifiers",
    "KNN": "options.classifiers",
    "Parzen": "options.classifiers",
    "NaiveBayes": "options.classifiers",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version("sqlmine")
        if name not in _HOMES:
            raise AttributeError(f"module 'sqlmine' has no attribute {name!r}")
        return getattr(import_module(f"sqlmine.{_HOMES[name]}"), name)

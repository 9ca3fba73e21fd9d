"""What each method of classifying supplies: scores for new rows, and for its training rows."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Literal

from sqlmine.classify.labels import Classes, NumberedTally
from sqlmine.classify.samples import Inputs
from sqlmine.engine import Engine, Relation
from sqlmine.options.classifiers import FitOptions, Method
from sqlmine.sources.dataset import unused_names
from sqlmine.store import Contents, Store

Kind = Literal["number", "flag", "category", "text"]
"""What a feature holds. A flag is a number that is only ever 0 or 1."""


@dataclass(frozen=True)
class Schema:
    """The columns that a model was fitted on."""

    label: str
    features: dict[str, Kind]
    """In order: the feature at index 0 is the column f0 in SQL."""
    ignore_case: bool

    @property
    def names(self) -> list[str]:
        return list(self.features)

    @property
    def is_number(self) -> dict[str, bool]:
        return {name: kind in ("number", "flag") for name, kind in self.features.items()}

    @property
    def numbers(self) -> dict[int, str]:
        """The index and the name of each feature that is a number."""
        is_number = self.is_number
        return {index: name for index, name in enumerate(self.features) if is_number[name]}


class Classifier(ABC):
    """The working side of a `Model`. Its state is a few plain tables, the `parts`.

    It is used only inside a job, so it has no lock of its own.
    """

    def __init__(
        self, store: Store, method: Method, schema: Schema, parts: Mapping[str, Relation]
    ) -> None:
        self.store = store
        self.engine = store.engine
        self.method = method
        self.schema = schema
        self.parts = dict(parts)
        self.classes = Classes.fetch(self.engine, parts["classes"])
        self.engine.scratch.keep(self, *parts.values())

    @abstractmethod
    def score(self, rows: Relation, count: int, *, explain: bool) -> Relation:
        """For rows of number, f0, f1, ...: number, class, probability, p0, p1, ..., because."""

    @abstractmethod
    def leave_one_out(self) -> NumberedTally:
        """Each training row, predicted from all the others."""

    def estimate(self) -> NumberedTally:
        """As `leave_one_out`, but on a sample if that would be slow, and empty if it cannot run."""
        return self.leave_one_out()

    def contents(self, training: FitOptions) -> Contents:
        """What is saved. It records every setting, so that a later default cannot change it."""
        settings = {
            "options": self.method.recorded(),
            "training": training.recorded(),
            "schema": asdict(self.schema),
        }
        return Contents(self.method.name, settings, self.parts)


@dataclass(frozen=True)
class Predictions:
    """Scores, and the rows that they are for."""

    inputs: Inputs
    scores: Relation
    class_table: Relation
    class_names: list[str]
    is_explained: bool = False

    @property
    def added(self) -> dict[str, str]:
        """The name of each new column, and SQL for it in classify/predictions.sql."""
        wanted = [("predicted", "c.label"), ("probability", "s.probability")]
        wanted += [(f"p_{name}", f"s.p{number}") for number, name in enumerate(self.class_names)]
        if self.is_explained:
            wanted.append(("because", "s.because"))
        names, values = zip(*wanted, strict=True)
        return dict(zip(unused_names(names, self.inputs.columns), values, strict=True))

    def rows(self, engine: Engine, limit: int | None = None) -> Relation:
        """The input's rows in order, each with its prediction."""
        return engine.query("classify/predictions", predictions=self, limit=limit)

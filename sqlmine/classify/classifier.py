"""What each method of classifying supplies: scores for new rows, and for its training rows."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from sqlmine.classify.labels import Classes
from sqlmine.classify.marks import Record
from sqlmine.classify.samples import Inputs, Training
from sqlmine.classify.schema import Schema
from sqlmine.engine import Engine, Relation
from sqlmine.options.classifiers import FitOptions, Method
from sqlmine.sources.dataset import unused_names
from sqlmine.store import Contents, Saved, Store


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
        self.record: Record | None = None
        self.training: Training | None = None
        """Its source, until a `record` is made of it. A model that was reopened has none."""
        self.engine.scratch.keep(self, *parts.values())

    @classmethod
    def restore(cls, store: Store, saved: Saved, method: Method, schema: Schema) -> Self:
        """With copies of its parts, so that it stays whole if the name is saved over or dropped."""
        parts = {part: store.engine.store(store.part(saved, part), part) for part in saved.parts}
        return cls(store, method, schema, parts)

    @abstractmethod
    def score(self, rows: Relation, count: int, *, explain: bool) -> Relation:
        """For rows of number, f0, f1, ...: number, class, probability, p0, p1, ..., because."""

    def score_plain(self, values: Sequence[Any]) -> Relation | None:
        """As `score`, for one row of Python's values of f0, f1, ..., if there is a quicker way."""
        return None

    @abstractmethod
    def held_out(self, sample: int | None = None) -> Relation:
        """The training rows, each scored without itself or its group: actual, class, p0, ..., n.

        One row stands for `n` that are alike. A method may test only a seeded `sample`.
        """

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

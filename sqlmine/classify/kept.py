"""A model that lives in a database of its own, and takes and gives NumPy arrays."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any
from weakref import finalize

import numpy as np
from numpy.typing import NDArray

from sqlmine.classify.model import Model
from sqlmine.database import connect
from sqlmine.messages import Error
from sqlmine.options.classifiers import Method
from sqlmine.result import Result
from sqlmine.sources.dataset import unused_name

Array = NDArray[Any]


class KeptModel:
    """A pickle or a copy holds the training rows in place of the database, and fits when used."""

    def __init__(
        self,
        method: Method,
        features: Mapping[str, Array],
        labels: Array,
        categories: Sequence[str] = (),
        costs: Mapping[int, float] | None = None,
    ) -> None:
        """`labels` and the keys of `costs` number the classes from 0, with no gaps."""
        self.method, self.features, self.labels = method, features, labels
        self.categories, self.costs = categories, costs or {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "model"}

    @cached_property
    def model(self) -> Model:
        db = connect()
        finalize(self, db.close)
        label = unused_name("y", self.features)
        model = db.fit(
            self.method,
            {**self.features, label: self.labels},
            label=label,
            features=list(self.features),
            categories=self.categories,
            costs=self.costs,
        )
        self.method = model.method  # so that a copy need not tune again
        return model

    def scores(self, columns: Sequence[Array]) -> tuple[Array, Array]:
        """Each row's class and probabilities. A row with no votes gets the classes' shares."""
        shares = np.bincount(self.labels) / len(self.labels)
        costs = [self.costs.get(number, 1) for number in range(len(shares))]
        result = self.model.predict(self._named(columns))
        predicted, _, *chances = _arrays(result, result.columns[len(columns) :])
        filled = [np.ma.filled(each, share) for each, share in zip(chances, shares, strict=True)]
        return np.ma.filled(predicted, np.argmax(shares * costs)), np.column_stack(filled)

    def neighbours(self, columns: Sequence[Array], k: int) -> tuple[Array, Array]:
        """For each row, the distances of its k nearest training rows, and their places from 0."""
        result = self.model.neighbours(self._named(columns), k=k)
        queries, numbers, distances = _arrays(result, ["query", "neighbour", "distance"])
        unanswered = np.setdiff1d(np.arange(1, len(columns[0]) + 1), queries)
        if unanswered.size:
            raise Error(f"Row {unanswered[0]:,} has only missing values, so it has no neighbours.")
        return distances.reshape(-1, k), numbers.reshape(-1, k).astype(np.intp) - 1

    def own_neighbours(self, k: int) -> tuple[Array, Array]:
        """As `neighbours`, for the training rows, none of which is its own neighbour."""
        distances, places = self.neighbours(list(self.features.values()), k + 1)
        is_other = places != np.arange(len(places))[:, np.newaxis]
        # A row with many copies may be missing from its own list, which is then one too long.
        is_other[is_other.all(axis=1), -1] = False
        return distances[is_other].reshape(-1, k), places[is_other].reshape(-1, k)

    def _named(self, columns: Sequence[Array]) -> dict[str, Array]:
        return dict(zip(self.features, columns, strict=True))


def _arrays(result: Result, names: Sequence[str]) -> list[Array]:
    """Unlike `Result.relation`, this takes turns with other threads and leaves no table behind."""
    engine, rows = result.engine.local(result.content)
    with engine.job():
        return list(engine.arrays(rows.select(", ".join(map(engine.name, names)))).values())

"""Classes in blocks: a table has a line for each block, and a column for each class in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sqlmine.classify.bayes.densities import Array
from sqlmine.engine import Engine, Relation

_WIDEST = 32  # The time to plan a statement grows faster than its columns do.


@dataclass(frozen=True)
class Blocks:
    """A class's `block` is its number // `width`, and its slot is the remainder."""

    classes: int

    @property
    def count(self) -> int:
        return ceil(self.classes / _WIDEST)

    @property
    def width(self) -> int:
        return ceil(self.classes / self.count)

    @property
    def slots(self) -> range:
        return range(self.width)

    @property
    def spare(self) -> int:
        """The slots after the last class. They are scored as classes with no rows."""
        return self.count * self.width - self.classes

    def in_slot(self, slot: int, numbers: Sequence[float]) -> Sequence[float]:
        """Of a number for each class and spare slot, one for each block."""
        return numbers[slot :: self.width]

    def table(
        self,
        engine: Engine,
        shared: Mapping[str, NDArray[Any]],
        by_class: Mapping[str, Array],
    ) -> Relation:
        """The `shared` columns, block, and NAME_0, NAME_1, ... from arrays of lines × classes."""
        columns = {name: np.repeat(values, self.count) for name, values in shared.items()}
        lines = len(next(iter(shared.values())))
        columns["block"] = np.tile(np.arange(self.count, dtype=np.int32), lines)
        for name, values in by_class.items():
            padded = np.pad(values, [(0, 0), (0, self.spare)], mode="edge")
            for slot, column in enumerate(padded.reshape(-1, self.width).T):
                columns[f"{name}_{slot}"] = column.copy()
        return engine.store(engine.register(columns), "terms")

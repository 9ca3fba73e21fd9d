"""The figures that follow from each class's mistakes, and the record that a model keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Self

from sqlmine.classify.labels import NumberedTally
from sqlmine.messages import note


@dataclass(frozen=True)
class Marks:
    """For each class, the rows that were tested and how many of them were missed.

    >>> marks = Marks(rows=[90, 10], missed=[0, 5])
    >>> marks.accuracy, marks.baseline, marks.balanced_accuracy, marks.cost([1, 20])
    (0.95, 0.9, 0.75, 100)
    """

    rows: Sequence[int]
    missed: Sequence[float]
    """Not whole numbers, once they allow for tuning."""

    @classmethod
    def of(cls, tally: NumberedTally, classes: int) -> Self:
        rows, missed = [0] * classes, [0] * classes
        for actual, predicted, n in tally:
            rows[actual] += n
            missed[actual] += n if predicted != actual else 0
        return cls(rows, missed)

    @property
    def total(self) -> int:
        return sum(self.rows)

    @property
    def accuracy(self) -> float:
        return (self.total - sum(self.missed)) / self.total

    @property
    def baseline(self) -> float:
        return max(self.rows) / self.total

    @property
    def balanced_accuracy(self) -> float:
        classes = zip(self.rows, self.missed, strict=True)
        return fmean((rows - missed) / rows for rows, missed in classes if rows)

    def cost(self, costs: Sequence[float]) -> float:
        """A class that comes after those with `costs` is one that the model never saw."""
        known = sum(cost * missed for cost, missed in zip(costs, self.missed, strict=False))
        return known + sum(self.missed[len(costs) :])


@dataclass(frozen=True)
class Record:
    """How a model did on its training rows. It is saved with the model, as JSON."""

    marks: Marks | None
    """None if the rows are too few to leave one out."""
    remarks: list[str] = field(default_factory=list)
    """What a reader of its leave-one-out figures should know."""
    is_tuned: bool = False
    """Whether settings were chosen on these rows. The marks then allow for that."""
    tried: list[dict[str, Any]] = field(default_factory=list)
    """The models that `fit auto` compared."""

    @classmethod
    def of(cls, recorded: Mapping[str, Any]) -> Self:
        marks = recorded["marks"] and Marks(**recorded["marks"])
        return cls(**{**recorded, "marks": marks})

    def note_remarks(self) -> None:
        for remark in self.remarks:
            note(remark)

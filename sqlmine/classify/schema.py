"""The columns that a model was fitted on."""

from dataclasses import dataclass, field
from typing import Literal

from sqlmine.sources import Habits

# Beyond this, squared distances would overflow.
LARGEST = 1e100

Kind = Literal["number", "flag", "category", "text", "vector"]
"""What a feature holds. A flag is a number that is only ever 0 or 1; a vector is a list of them."""

Form = Literal["truth", "value"] | int
"""How a category's values are respelt, so that equal ones match. See `categories`."""


@dataclass(frozen=True)
class Schema:
    label: str
    features: dict[str, Kind]
    """In order: the feature at index 0 is the column f0 in SQL."""
    ignore_case: bool
    widths: dict[str, int] = field(default_factory=dict)
    """How many numbers each vector has."""
    id: str | None = None
    """The column that names the training rows."""
    group: str | None = None
    """The column whose rows are left out together."""
    costs: list[float] | None = None
    """For each class, what it costs to miss one of its rows."""
    forms: dict[str, Form] = field(default_factory=dict)
    """A category that is not here is matched by its exact text."""
    typed: list[str] = field(default_factory=list)
    """The categories that are numbers or dates, which a file may write in a local way."""
    dates: list[str] | None = None
    """The numbers that count days since 1970. The first saved format did not record them."""
    decimal: str | None = None
    """The decimal mark of the training file."""
    date_order: str | None = None
    """Whether the training file wrote dates day_first or month_first."""

    @property
    def names(self) -> list[str]:
        return list(self.features)

    @property
    def is_number(self) -> dict[str, bool]:
        return {name: kind in ("number", "flag") for name, kind in self.features.items()}

    @property
    def habits(self) -> Habits:
        return Habits(self.decimal, self.date_order)

    @property
    def numbers(self) -> dict[int, str]:
        """The index and the name of each feature that is a number."""
        is_number = self.is_number
        return {index: name for index, name in enumerate(self.features) if is_number[name]}

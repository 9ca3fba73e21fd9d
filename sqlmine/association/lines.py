"""The one shape that baskets have, whatever their layout in the source."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlmine.engine import Relation


@dataclass(frozen=True)
class Lines:
    relation: Relation
    """Has the key columns, `item`, the columns of `extras`, and `is_later` if it is paired."""
    keys: Mapping[str, str]
    """The key columns, and the user's names for them."""
    extras: Mapping[str, str]
    """The same for those of `name`, `weight`, `segment` and `value` that were asked for.

    `value` is a DOUBLE or a DECIMAL, and never NULL.
    """
    unpaired: "Lines | None" = None
    """Where each basket is paired with what is bought next: the source's own lines.

    Only those have `name`, and they also have `customer` and `time`.
    """
    has_made_up_keys: bool = False
    """Whether the source names no baskets, so that they were numbered from 1."""

    @property
    def is_paired(self) -> bool:
        return self.unpaired is not None

    def __str__(self) -> str:
        return str(self.relation)

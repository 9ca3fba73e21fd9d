"""As many training points as fit in memory, cell by cell."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from sqlmine.classify.neighbours.outlines import Balls, Boxes, outlines
from sqlmine.classify.neighbours.points import Array, Points, spread_sample
from sqlmine.classify.neighbours.space import Space, fits_float32
from sqlmine.classify.neighbours.tiles import Ruler

# float32 is used if, in most of the sampled cells, points lie many rounding errors apart.
_SAMPLED_CELLS = 64
_ERRORS_APART = 100
_SHARE_OF_CELLS = 0.8


class Measures(NamedTuple):
    """A block, made ready for a ruler."""

    ruler: Ruler
    terms: Array
    outlines: Boxes | Balls
    largest_norm: float


@dataclass(frozen=True, eq=False)
class Block:
    """Training rows with the same features and class are one point, which votes for them all.

    Every cell has as many places. A spare place repeats a nearby point, and stands for no row.
    """

    space: Space
    cells: int
    points: Points
    ids: Array
    """Each point's number in the whole index."""
    classes: Array
    rows: Array
    _measures: dict[type, Measures] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        space: Space,
        points: Points,
        classes: Array,
        rows: Array,
        *,
        examples: Array,
        places: Array,
        cells: int,
        first_id: int,
    ) -> Self:
        """Put these `examples` of the points and classes, with their `rows`, in their `places`."""
        size = -(-len(places) // cells)
        rows_by_place, chosen = np.zeros(cells * size, np.int32), np.zeros(cells * size, np.intp)
        rows_by_place[places], chosen[places] = rows, examples
        numbers = np.arange(len(chosen))
        last_taken = np.maximum.accumulate(np.where(rows_by_place, numbers, places.min()))
        chosen = chosen.take(last_taken)
        by_place = classes.take(chosen).astype(np.int32)
        return cls(space, cells, points[chosen], numbers + first_id, by_place, rows_by_place)

    @property
    def cell_size(self) -> int:
        return len(self.points) // self.cells

    @cached_property
    def measurable(self) -> Points:
        return self.space.measurable(self.points)

    def quickest_measures(self, queries_fit_float32: bool) -> Measures:
        """float32 is twice as quick, and serves if it can tell nearby points apart."""
        return self.measures(
            np.float32 if queries_fit_float32 and self._suits_float32 else np.float64
        )

    def measures(self, dtype: type) -> Measures:
        if dtype not in self._measures:
            space, ruler = self.space, Ruler(self.space, dtype)
            coordinates = space.coordinates(self.measurable, dtype)
            if dtype is np.float32 and not fits_float32(coordinates):
                return self._measures.setdefault(dtype, self.measures(np.float64))
            numbers = coordinates[:, : len(space.centre)]
            norms = space.norms(numbers)
            terms = ruler.points(numbers, norms, self.rows == 0)
            shapes = outlines(ruler, coordinates.reshape(self.cells, -1, space.axes))
            self._measures[dtype] = Measures(ruler, terms, shapes, float(norms.max()))
        return self._measures[dtype]

    @cached_property
    def _suits_float32(self) -> bool:
        space, size, ruler = self.space, self.cell_size, Ruler(self.space, np.float32)
        if not len(space.centre):
            return True
        starts = np.arange(self.cells)[spread_sample(self.cells, _SAMPLED_CELLS)] * size
        first, last = (
            space.coordinates(self.measurable[places], np.float64)[:, : len(space.centre)]
            for places in (starts, starts + size - 1)
        )
        error = ruler.error * space.norms(first) + ruler.underflow
        return bool(np.mean(space.norms(last - first) > _ERRORS_APART * error) > _SHARE_OF_CELLS)

"""The training points, arranged for searching: in cells, each with a ball or a box round it."""

import numpy as np

from sqlmine.classify.neighbours.candidates import Balls, Boxes
from sqlmine.classify.neighbours.cells import FLOAT32_RANGE, Cells
from sqlmine.classify.neighbours.points import Array, Points
from sqlmine.classify.neighbours.space import Space
from sqlmine.classify.neighbours.tiles import Tiles, rounding_error

_CENTRING_POINTS = 256  # about so many give the centre

# float32 is used if, in most of the sampled cells, points lie many rounding errors apart.
_SAMPLED_CELLS = 64
_ERRORS_APART = 100
_SHARE_OF_CELLS = 0.8
_FLOAT32_UNDERFLOW = 1e-25


class Index:
    """Distinct training points, in cells. `rows` says how many training rows each stands for."""

    def __init__(self, space: Space, points: Points, rows: Array) -> None:
        self.space = space
        self.points = points
        self.rows = rows
        self._centre = np.median(_spread_sample(points.numbers, _CENTRING_POINTS), axis=0)
        coordinates = self.coordinates(points)
        self.cells = Cells.of(coordinates)
        self._by_cell = coordinates.take(self.cells.members, axis=0)
        self.balls = Balls(self._by_cell)
        self.boxes = None if space.is_euclidean else Boxes(self._by_cell, space.gather)
        self._tiles: dict[type, Tiles] = {}

    def coordinates(self, points: Points) -> Array:
        """Scaled, centred numbers, then a 0 or 1 for each category, which never overstates it."""
        centred = points.numbers - self._centre
        centred *= self.space.weights
        return np.hstack([centred, points.codes % 2]) if points.codes.size else centred

    def numbers_in(self, coordinates: Array) -> Array:
        """The coordinates without those of the categories."""
        return coordinates[..., : self.points.numbers.shape[1]]

    def tiles(self, dtype: type) -> Tiles:
        if dtype not in self._tiles:
            numbers = self.numbers_in(self._by_cell)
            codes = self.points.codes.take(self.cells.members, axis=0)
            self._tiles[dtype] = Tiles(self.space, numbers, codes, self.cells.is_repeat, dtype)
        return self._tiles[dtype]

    def quickest_dtype(self, queries: Array) -> type:
        """float32 is twice as quick, and serves if it can tell nearby points apart."""
        fits = max(_largest_size(self._by_cell), _largest_size(queries)) < FLOAT32_RANGE
        return np.float32 if fits and self._float32_tells_points_apart() else np.float64

    def euclidean(self, radii: Array) -> Array:
        """How far reduced radii can reach in `coordinates`."""
        if self.space.is_euclidean:
            return np.asarray(np.sqrt(radii.clip(min=0)))
        is_chebyshev = self.space.power == 0
        return np.asarray(radii * self.points.width**0.5) if is_chebyshev else radii

    def _float32_tells_points_apart(self) -> bool:
        cells = self.numbers_in(_spread_sample(self._by_cell, _SAMPLED_CELLS))
        _, size, axes = cells.shape
        if not axes:
            return True
        if size == 1:
            return False
        spacing = self.space.norms(cells[:, 1:] - cells[:, :1]).mean(axis=1)
        error = rounding_error(axes, np.float32) * self.space.norms(cells[:, 0])
        are_apart = spacing > _ERRORS_APART * (error + _FLOAT32_UNDERFLOW)
        return bool(are_apart.mean() > _SHARE_OF_CELLS)


def _spread_sample(items: Array, least: int) -> Array:
    return items[:: max(1, len(items) // least)]


def _largest_size(values: Array) -> float:
    return float(max(values.max(initial=0), -values.min(initial=0)))

"""Training rows in memory, voting on batches of queries. With no connection, they can travel."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from sqlmine.classify.neighbours import knn
from sqlmine.classify.neighbours.index import Index, Pairs
from sqlmine.classify.neighbours.parzen import Windows
from sqlmine.classify.neighbours.ranking import Ranked
from sqlmine.classify.neighbours.search import Search, one_blas_thread
from sqlmine.classify.neighbours.space import TOLERANCE, Array, Points, Space
from sqlmine.classify.samples import LARGEST
from sqlmine.engine import EmbeddedEngine
from sqlmine.options.classifiers import KNN, Parzen

Setting = KNN | Parzen
NO_CLASS = -1

_R = TypeVar("_R")
_MOST_EXPLAINED = 10
_BLOCK_ROWS = 4096


def points_of(columns: Mapping[str, Array], is_number: Sequence[bool]) -> Points:
    """From the columns f0, f1, ... of neighbours/points.sql."""

    def matrix(numeric: bool, dtype: type) -> Array:
        wanted = [columns[f"f{i}"] for i, each in enumerate(is_number) if each == numeric]
        rows: Array = np.empty((len(columns["number"]), len(wanted)), dtype)
        # Turning columns into rows is quick only while they fit in the cache.
        for start in range(0, len(rows) if wanted else 0, _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            rows[block] = np.array([column[block] for column in wanted], dtype).T
        return rows

    return Points(matrix(True, np.float64), matrix(False, np.uint64))


def too_large(points: Points) -> Array:
    return (points.numbers > LARGEST) | (points.numbers < -LARGEST)


def winners(scores: Array) -> Array:
    """Along the last axis. Tied scores go to the first class, and no votes to none."""
    by_class = np.ascontiguousarray(np.moveaxis(scores, -1, 0))
    best = by_class.max(axis=0)
    is_tied = by_class >= best * (1 - TOLERANCE)
    countdown = np.arange(len(by_class), 0, -1, dtype=np.int16).reshape(-1, *[1] * best.ndim)
    return np.where(best > 0, len(by_class) - (is_tied * countdown).max(axis=0), NO_CLASS)


class Voters:
    @one_blas_thread()
    def __init__(
        self,
        raw: Points,
        columns: Mapping[str, Array],
        features: Mapping[str, bool],
        classes: Sequence[Any],
        method: Setting,
    ) -> None:
        """`features` says of each whether it is a number."""
        self.is_number = list(features.values())
        self.class_names = [str(label) for label in classes]
        self.gaps = int(np.count_nonzero(np.isnan(raw.numbers)))
        labels = columns["class"]
        firsts, kinds = raw.distinct(labels)
        space = Space({name: columns[f"f{i}"] for i, name in enumerate(features)}, features, method)
        self.index = Index(space, space.place(raw[firsts]), np.bincount(kinds))
        self.labels = labels[firsts].astype(np.intp)
        self.class_rows = np.bincount(labels, minlength=len(self.class_names))
        self.source_rows = columns["number"][firsts] + 1

    @one_blas_thread()
    def predict(
        self, engine: EmbeddedEngine, columns: Mapping[str, Array], setting: Setting, explain: bool
    ) -> dict[str, Array]:
        """number, class, probability, p0, p1, ...; NaN where there is no class."""
        raw = points_of(columns, self.is_number)
        is_too_large, gaps = too_large(raw), np.isnan(raw.numbers)
        raw.numbers[is_too_large] = 0  # the caller refuses these, and can name them
        firsts, kinds = raw.distinct()
        search = Search(engine, self.index, self.index.space.place(raw[firsts]), None)
        scores = np.concatenate(self._score(search, [setting], lambda _, blocks: next(blocks)[0]))
        back = np.empty_like(search.order)
        back[search.order] = np.arange(len(back))
        back = back[kinds]

        chosen = np.where(columns["is_blank"], NO_CLASS, winners(scores)[back])
        shares = scores.T.take(back, axis=1)
        shares /= np.where(chosen == NO_CLASS, np.nan, shares.sum(axis=0))
        result = {"number": columns["number"], "class": chosen.astype(np.int32)}
        result["is_blank"], result["gaps"] = columns["is_blank"], gaps.sum(axis=1)
        result["is_too_large"] = np.full(len(chosen), is_too_large.any())
        result["probability"] = shares[chosen, np.arange(len(chosen))]
        result |= {f"p{number}": column for number, column in enumerate(shares)}
        if explain:
            reasons = np.array(self._reasons(search, setting), dtype=object)[back]
            result["because"] = np.where(chosen == NO_CLASS, "", reasons)
        return result

    @one_blas_thread()
    def leave_one_out(
        self, engine: EmbeddedEngine, columns: Mapping[str, Array], settings: Sequence[Setting]
    ) -> dict[str, Array]:
        """For points tested `n` times each: setting, actual, predicted, n.

        Of several settings only the errors are wanted, and all are counted as class 0 for none.
        """
        point = columns["point"]
        search = Search(engine, self.index, self.index.points[point], point)
        found = self._score(search, settings, lambda _, blocks: np.vstack([*map(winners, blocks)]))
        predicted, actual = np.hstack(found), self.labels[point[search.order]]
        tested = columns["n"][search.order]
        if settings[1:]:
            errors = (predicted != actual) @ tested
            numbers = np.arange(len(settings))
            return {
                "setting": numbers,
                "actual": 0 * numbers,
                "predicted": 0 * numbers - 1,
                "n": errors,
            }
        return {"setting": 0 * actual, "actual": actual, "predicted": predicted[0], "n": tested}

    @one_blas_thread()
    def distances(self, engine: EmbeddedEngine, point: Array, ranks: Array) -> Array:
        """(ranks, points): how far these training points are from their neighbours."""
        search = Search(engine, self.index, self.index.points[point], point)
        return np.hstack(search.nearest(ranks.max(), lambda _, near: near.distances_at(ranks)))

    def _score(
        self,
        search: Search,
        settings: Sequence[Setting],
        use: Callable[[slice, Iterator[Array]], _R],
    ) -> list[_R]:
        """Hand each group's scores to `use`, in blocks of (settings, queries, classes)."""
        classes = len(self.class_names)
        if nearest := [each for each in settings if isinstance(each, KNN)]:
            return search.nearest(
                max(each.k or 0 for each in nearest),
                lambda rows, near: use(rows, knn.scores(near, self.labels, classes, nearest)),
            )
        windows = Windows.of(search, [each for each in settings if isinstance(each, Parzen)])

        def vote(rows: slice, blocks: Iterable[Pairs]) -> _R:
            scores = windows.scores(rows, blocks, self.labels, classes)
            if windows.settings[0].prior == "uniform":
                own = NO_CLASS if search.own is None else self.labels[search.own[rows], None]
                scores /= (self.class_rows - (np.arange(classes) == own)).clip(min=1)
            return use(rows, iter([scores]))

        return search.within(windows.reaches.max(axis=0), vote)

    def _reasons(self, search: Search, setting: Setting) -> list[str]:
        """For each query, its nearest voters in words."""
        is_window = isinstance(setting, Parzen)
        reaches = Windows.of(search, [setting]).reaches[0] if isinstance(setting, Parzen) else None
        k = min(_MOST_EXPLAINED, int(self.class_rows.sum()) if is_window else setting.k or 0)

        def describe(rows: slice, near: Ranked) -> list[str]:
            limit = np.inf if reaches is None else reaches[rows][near.query]
            if isinstance(setting, KNN) and setting.weights.startswith("inverse"):
                limit = np.where(near.nearest[near.query] == 0, 0, np.inf)
            voters: list[list[str]] = [[] for _ in near.nearest]
            for pair in np.flatnonzero(near.distance <= limit):
                point, copies = near.point[pair], near.rows[pair]
                others = f" and {copies - 1} like it" if copies > 1 else ""
                voters[near.query[pair]].append(
                    f"row {self.source_rows[point]}{others}: "
                    f"{self.class_names[self.labels[point]]} at {near.distance[pair]:.3g}"
                )
            return ["; ".join(each[:_MOST_EXPLAINED]) for each in voters]

        return [reason for group in search.nearest(k, describe) for reason in group]

"""Training rows in memory, voting on batches of queries. With no connection, they can travel."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from sqlmine.classify.neighbours import knn, parzen
from sqlmine.classify.neighbours.index import Index
from sqlmine.classify.neighbours.points import Array, Points
from sqlmine.classify.neighbours.ranking import Neighbours
from sqlmine.classify.neighbours.search import Search, one_blas_thread
from sqlmine.classify.neighbours.space import Space
from sqlmine.classify.neighbours.votes import NO_CLASS, PointClasses, Reduce, winners
from sqlmine.engine import EmbeddedEngine
from sqlmine.options.classifiers import KNN, Parzen

Setting = KNN | Parzen
Columns = Mapping[str, Array]

_MOST_EXPLAINED = 10


class Guesses(NamedTuple):
    """Training rows, each predicted without itself or its group."""

    number: Array
    """Each row's number in the source, rising."""
    actual: Array
    predicted: Array
    """(settings, rows): a class, or NO_CLASS."""


class Voters:
    """Training rows with the same features and class are one point, which votes for them all."""

    @one_blas_thread()
    def __init__(
        self,
        rows: Points,
        columns: Columns,
        is_number: Mapping[str, bool],
        labels: Sequence[Any],
        method: Setting,
    ) -> None:
        """`rows` and `columns` both hold the training rows of neighbours/points.sql."""
        features = {name: columns[f"f{index}"] for index, name in enumerate(is_number)}
        space = Space(features, is_number, method)
        row_classes = columns["class"]
        examples, point_of_row = rows.distinct(row_classes)
        self.index = Index(space, space.place(rows[examples]), np.bincount(point_of_row))
        self.gaps = int(np.count_nonzero(np.isnan(rows.numbers)))
        self._classes = PointClasses(
            row_classes[examples].astype(np.intp), np.bincount(row_classes, minlength=len(labels))
        )
        self._point_of_row, self._numbers = point_of_row, columns["number"]
        self._is_number = list(is_number.values())
        self._class_names = [str(label) for label in labels]
        self._source_rows = columns["number"][examples] + 1

    def prediction_columns(self, explain: bool) -> dict[str, str]:
        """The names and SQL types of what `predict` gives."""
        columns = {"number": "BIGINT", "class": "INTEGER", "probability": "DOUBLE"}
        columns |= {"gaps": "INTEGER", "is_blank": "BOOLEAN", "is_too_large": "BOOLEAN"}
        columns |= {f"p{number}": "DOUBLE" for number in range(len(self._classes))}
        return columns | ({"because": "STRING"} if explain else {})

    @one_blas_thread()
    def predict(
        self, engine: EmbeddedEngine, columns: Columns, setting: Setting, explain: bool
    ) -> dict[str, Array]:
        """Label rows of neighbours/points.sql. Where there is no class, probabilities are NaN."""
        rows = Points.of(columns, self._is_number)
        is_too_large = rows.too_large()
        rows.numbers[is_too_large] = 0  # the caller refuses these, and can name them

        # Equal rows are one query.
        examples, distinct_of_row = rows.distinct()
        search = Search(engine, self.index, self.index.space.place(rows[examples]))
        query_of_row = search.places()[distinct_of_row]
        [scores] = self._scores(search, [setting], reduce=lambda scores: scores)

        predicted = np.where(columns["is_blank"], NO_CLASS, winners(scores)[query_of_row])
        has_no_class = predicted == NO_CLASS
        shares = scores.T.take(query_of_row, axis=1)
        shares /= np.where(has_no_class, np.nan, shares.sum(axis=0))
        result = {
            "number": columns["number"],
            "class": predicted.astype(np.int32),
            "probability": shares[predicted, np.arange(len(rows))],
            "gaps": np.isnan(rows.numbers).sum(axis=1),
            "is_blank": columns["is_blank"],
            "is_too_large": np.full(len(rows), is_too_large.any()),
        }
        result |= {f"p{number}": column for number, column in enumerate(shares)}
        if explain:
            reasons = np.array(self._reasons(search, setting), dtype=object)
            result["because"] = np.where(has_no_class, "", reasons[query_of_row])
        return result

    def guesses(
        self, engine: EmbeddedEngine, points: Array, rows: Array, settings: Sequence[Setting]
    ) -> Guesses:
        search = Search.leaving_out(engine, self.index, points)
        predicted = self._scores(search, settings, reduce=winners)[:, search.places()]
        tested = np.repeat(np.arange(len(points)), rows)
        nth = np.arange(len(tested)) - (rows.cumsum() - rows)[tested]
        firsts = self.index.rows.cumsum() - self.index.rows
        number = self._numbers[self._point_of_row.argsort()[firsts[points[tested]] + nth]]
        tested = tested[number.argsort()]
        return Guesses(
            np.sort(number), self._classes.of_point[points[tested]], predicted[:, tested]
        )

    def held_out(
        self, engine: EmbeddedEngine, columns: Columns, setting: Setting
    ) -> dict[str, Array]:
        search = Search.leaving_out(engine, self.index, columns["point"])
        [scores] = self._scores(search, [setting], reduce=lambda scores: scores)
        predicted = winners(scores)
        shares = scores.T / np.where(predicted == NO_CLASS, np.nan, scores.sum(axis=1))
        actual = self._classes.of_point[columns["point"][search.order]]
        result = {"actual": actual, "class": predicted, "n": columns["n"][search.order]}
        return result | {f"p{number}": column.copy() for number, column in enumerate(shares)}

    def confusion(
        self, engine: EmbeddedEngine, columns: Columns, setting: Setting
    ) -> dict[str, Array]:
        """Leave-one-out, for `n` rows of each training `point`: actual, predicted, n."""
        actual, [predicted], rows = self._leave_one_out(engine, columns, [setting])
        return {"actual": actual, "predicted": predicted, "n": rows}

    def errors(
        self, engine: EmbeddedEngine, columns: Columns, settings: Sequence[Setting]
    ) -> dict[str, Array]:
        """Leave-one-out, for `n` rows of each training `point`: setting, and n wrong."""
        actual, predicted, rows = self._leave_one_out(engine, columns, settings)
        return {"setting": np.arange(len(settings)), "n": (predicted != actual) @ rows}

    @one_blas_thread()
    def distances(self, engine: EmbeddedEngine, points: Array, ranks: Array) -> Array:
        """(ranks, points in any order): how far these training points are from their neighbours."""
        return Search.leaving_out(engine, self.index, points).distances_at(ranks)

    @one_blas_thread()
    def _leave_one_out(
        self, engine: EmbeddedEngine, columns: Columns, settings: Sequence[Setting]
    ) -> tuple[Array, Array, Array]:
        """Each point's class, what each setting predicts for it, and how many rows it tests."""
        search = Search.leaving_out(engine, self.index, columns["point"])
        predicted = self._scores(search, settings, reduce=winners)
        actual = self._classes.of_point[columns["point"][search.order]]
        return actual, predicted, columns["n"][search.order]

    def _scores(self, search: Search, settings: Sequence[Setting], reduce: Reduce) -> Array:
        """The reduced scores, by setting and query. The settings are all of one method."""
        if isinstance(settings[0], KNN):
            return knn.scores(search, self._classes, cast(Sequence[KNN], settings), reduce)
        return parzen.scores(search, self._classes, cast(Sequence[Parzen], settings), reduce)

    def _reasons(self, search: Search, setting: Setting) -> list[str]:
        """For each query, its nearest voters in words."""
        if isinstance(setting, Parzen):
            [reaches] = parzen.Windows.of(search, [setting]).reaches
            most_voters, exact_matches_vote_alone = int(self._classes.rows.sum()), False
        else:
            reaches = np.full(len(search.order), np.inf)
            most_voters = setting.k or 0
            exact_matches_vote_alone = setting.weights in knn.INVERSE_POWERS

        def describe(queries: slice, neighbours: Neighbours) -> list[str]:
            reach = reaches[queries]
            if exact_matches_vote_alone:
                reach = np.where(neighbours.nearest == 0, 0, reach)
            voters: list[list[str]] = [[] for _ in range(neighbours.queries)]
            for pair in np.flatnonzero(neighbours.distance <= reach[neighbours.query]):
                voters[neighbours.query[pair]].append(self._in_words(neighbours, pair))
            return ["; ".join(each[:_MOST_EXPLAINED]) for each in voters]

        described = search.nearest(min(_MOST_EXPLAINED, most_voters), describe)
        return [reason for reasons in described for reason in reasons]

    def _in_words(self, neighbours: Neighbours, pair: int | np.integer[Any]) -> str:
        point, rows = neighbours.point[pair], neighbours.rows[pair]
        others = f" and {rows - 1} like it" if rows > 1 else ""
        label = self._class_names[self._classes.of_point[point]]
        return f"row {self._source_rows[point]}{others}: {label} at {neighbours.distance[pair]:.3g}"

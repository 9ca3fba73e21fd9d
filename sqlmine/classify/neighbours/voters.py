"""The training rows, voting on batches of queries. If they are held in memory, they can travel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from sqlmine.classify.neighbours import knn, parzen
from sqlmine.classify.neighbours.cores import Cores, one_blas_thread
from sqlmine.classify.neighbours.index import Index
from sqlmine.classify.neighbours.left_out import GroupLeftOut, Groups, LeftOut
from sqlmine.classify.neighbours.points import Array, Columns, Points
from sqlmine.classify.neighbours.ranking import Neighbours
from sqlmine.classify.neighbours.search import Search
from sqlmine.classify.neighbours.vocabulary import Vocabulary
from sqlmine.classify.neighbours.votes import NO_CLASS, Reduce, winners
from sqlmine.engine import EmbeddedEngine
from sqlmine.options.classifiers import KNN, Parzen

Setting = KNN | Parzen

MOST_EXPLAINED = 10
NEIGHBOUR_COLUMNS = {
    "query": "BIGINT",
    "point": "BIGINT",
    "class": "INTEGER",
    "n": "BIGINT",
    "distance": "DOUBLE",
}


@dataclass(frozen=True)
class Voters:
    """New rows come as neighbours/points.sql gives them, with their `number`.

    Training rows to test come as a `point`, how many rows `n` of it, and with groups a `grp`.
    """

    index: Index
    vocabulary: Vocabulary
    class_rows: Array
    costs: Array | None
    groups: Groups | None = None

    @property
    def share_columns(self) -> dict[str, str]:
        return {f"p{number}": "DOUBLE" for number in range(len(self.class_rows))}

    def predict(self, engine: EmbeddedEngine, columns: Columns, setting: Setting) -> Columns:
        """number, class, probability, p0, p1, ..., and what was wrong with each row."""
        layout = self.index.space.layout
        rows, is_too_large = self._new_rows(columns)
        gaps = np.isnan(rows.numbers[:, [span.start for span in layout.spans.values()]])
        return {
            "number": columns["number"],
            "gaps": gaps.sum(axis=1),
            "is_blank": columns["is_blank"],
            "is_too_large": np.full(len(rows), is_too_large),
            **self.classify(engine, rows, setting, columns["is_blank"]),
        }

    @one_blas_thread()
    def classify(
        self, engine: EmbeddedEngine, rows: Points, setting: Setting, is_blank: Array
    ) -> Columns:
        """class, probability, p0, p1, ... Where there is no class, probabilities are NaN."""
        search, query_of_row = self._search(engine, rows)
        [scores] = self._scores(search, [setting], reduce=lambda scores: scores)
        predicted = np.where(is_blank, NO_CLASS, winners(scores, self.costs)[query_of_row])
        shares = _shares(scores.take(query_of_row, axis=0), predicted)
        own = shares[predicted, np.arange(len(rows))]
        by_class = dict(zip(self.share_columns, shares, strict=True))
        return {"class": predicted, "probability": own, **by_class}

    @one_blas_thread()
    def neighbours(
        self, engine: EmbeddedEngine, columns: Columns, k: int, voting_by: Setting | None = None
    ) -> Columns:
        """Each row's k nearest points and their ties, or only those that vote in this setting."""
        search, query_of_row = self._search(engine, self._new_rows(columns)[0])
        reaches = np.full(len(search), np.inf)
        if isinstance(voting_by, Parzen):
            [reaches] = parzen.Windows.of(search, [voting_by], self.class_rows).reaches
        exact_matches_vote_alone = (
            isinstance(voting_by, KNN) and voting_by.weights in knn.INVERSE_POWERS
        )

        def listed(queries: slice, found: Neighbours) -> Array:
            reach = reaches[queries]
            if exact_matches_vote_alone:
                reach = np.where(found.nearest == 0, 0, reach)
            entries = [found.query + queries.start, found.point, found.classes, found.rows]
            return np.array([*entries, found.distance])[:, found.distance <= reach[found.query]]

        query, *others = np.hstack(search.nearest(k, listed))
        counts = np.bincount(query.astype(np.intp), minlength=len(search))
        of_row = np.where(columns["is_blank"], 0, counts[query_of_row])
        shifts = (counts.cumsum() - counts)[query_of_row] - (of_row.cumsum() - of_row)
        entries = np.arange(of_row.sum()) + shifts.repeat(of_row)
        values = [columns["number"].repeat(of_row), *(each[entries] for each in others)]
        return dict(zip(NEIGHBOUR_COLUMNS, values, strict=True))

    @one_blas_thread()
    def held_out(self, engine: EmbeddedEngine, tested: Columns, setting: Setting) -> Columns:
        """actual, class, n, p0, p1, ..."""
        search, actual = self._search_leaving_out(engine, tested)
        [scores] = self._scores(search, [setting], reduce=lambda scores: scores)
        predicted, order = winners(scores, self.costs), search.order
        shares = dict(zip(self.share_columns, _shares(scores, predicted), strict=True))
        return {"actual": actual[order], "class": predicted, "n": tested["n"][order], **shares}

    @one_blas_thread()
    def guesses(
        self, engine: EmbeddedEngine, tested: Columns, settings: Sequence[Setting]
    ) -> tuple[Array, Array]:
        """The class of each, and (settings, tested): what each setting predicts for it."""
        search, actual = self._search_leaving_out(engine, tested)
        predicted = self._scores(search, settings, lambda scores: winners(scores, self.costs))
        return actual, predicted.take(search.places(), axis=1)

    def mistakes(
        self, engine: EmbeddedEngine, tested: Columns, settings: Sequence[Setting]
    ) -> Columns:
        """setting, actual, n: the rows of each class that each setting gets wrong."""
        actual, predicted = self.guesses(engine, tested, settings)
        classes = len(self.class_rows)
        wrong = [np.bincount(actual, (each != actual) * tested["n"], classes) for each in predicted]
        setting, actual = np.nonzero(np.ones((len(settings), classes)))
        return {"setting": setting, "actual": actual, "n": np.concatenate(wrong)}

    @one_blas_thread()
    def spacings(self, engine: EmbeddedEngine, tested: Columns, ranks: Array) -> Array:
        """(ranks, tested in any order): how far they are from their neighbours."""
        return self._search_leaving_out(engine, tested)[0].distances_at(ranks)

    def _new_rows(self, columns: Columns) -> tuple[Points, bool]:
        rows = self.vocabulary.coded(self.index.space.layout.points(columns))
        if is_too_large := rows.is_too_large:
            rows.numbers[:] = 0  # the caller refuses these, and can name the value
        return rows, is_too_large

    def _search(self, engine: EmbeddedEngine, rows: Points) -> tuple[Search, Array]:
        """Equal rows are one query. Also gives the query of each row."""
        rows = self.index.space.filled(rows)
        examples, example_of_row = rows.distinct()
        search = Search(Cores.of(engine), self.index, rows[examples])
        return search, search.places()[example_of_row]

    def _search_leaving_out(self, engine: EmbeddedEngine, tested: Columns) -> tuple[Search, Array]:
        points, actual = self.index.points_at(tested["point"])
        left_out = LeftOut(tested["point"], actual)
        if self.groups:
            left_out = GroupLeftOut(tested["point"], actual, tested["grp"], self.groups)
        return Search(Cores.of(engine), self.index, points, left_out), actual

    def _scores(self, search: Search, settings: Sequence[Setting], reduce: Reduce) -> Array:
        """The reduced scores, by setting and query. The settings are all of one method."""
        if isinstance(settings[0], KNN):
            return knn.scores(search, self.class_rows, cast(Sequence[KNN], settings), reduce)
        return parzen.scores(search, self.class_rows, cast(Sequence[Parzen], settings), reduce)


def _shares(scores: Array, predicted: Array) -> Array:
    """(classes, rows): the probabilities, which are NaN where there is no class."""
    shares = np.array(scores.T, order="C")
    shares /= np.where(predicted == NO_CLASS, np.nan, shares.sum(axis=0))
    return shares

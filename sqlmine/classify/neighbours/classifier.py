"""A kNN or Parzen classifier: an index of the training rows, and the settings to vote by."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np

from sqlmine.classify.classifier import Classifier
from sqlmine.classify.neighbours import listing
from sqlmine.classify.neighbours.building import for_numpy
from sqlmine.classify.neighbours.index import HeldIndex, Index
from sqlmine.classify.neighbours.indexing import categories_of, ids_of, indexed
from sqlmine.classify.neighbours.points import Array, Columns, Layout, slices
from sqlmine.classify.neighbours.shelf import Shelf
from sqlmine.classify.neighbours.tested import Members
from sqlmine.classify.neighbours.vocabulary import Vocabulary
from sqlmine.classify.neighbours.voters import MOST_EXPLAINED, NEIGHBOUR_COLUMNS, Setting, Voters
from sqlmine.classify.neighbours.votes import NO_CLASS
from sqlmine.classify.samples import Training, refuse_infinite
from sqlmine.classify.schema import Schema
from sqlmine.engine import Relation
from sqlmine.engine.base import BatchFunction
from sqlmine.messages import Error, counted, note
from sqlmine.options.classifiers import KNN, FitOptions, Method, Parzen
from sqlmine.store import Contents, DuckStore, Saved, Store

_BATCH_NUMBERS = 8_000_000  # held at once for a batch of queries
_NUMBERS_PER_NEIGHBOUR = 5
_LEAST_BATCH_ROWS = 1024

_SAMPLE_ROWS = 10_000
_LEAST_SAMPLE_ROWS = 500
_MOST_GAUSSIAN_PAIRS = 50_000_000

_SMALL_PARTS = ("classes", "categories")


class Guesses(NamedTuple):
    """Training rows, each predicted without itself or its group."""

    number: Array
    """Each row's number in the source, rising."""
    actual: Array
    predicted: Array
    """(settings, rows): a class, or NO_CLASS."""


class NeighbourClassifier(Classifier):
    """Its parts are `classes`, any `categories`, and the tables of its `shelf`.

    It can also be given the part `samples` (number, class, f0, f1, ...), which it then indexes.
    That is all that the first saved format kept.
    """

    method: Setting

    def __init__(
        self, store: Store, method: Method, schema: Schema, parts: Mapping[str, Relation]
    ) -> None:
        self.layout, parts = Layout.of(schema), dict(parts)
        if self.layout.categories and "samples" in parts:
            parts["categories"] = categories_of(store.engine, parts["samples"], self.layout)
        super().__init__(store, method, schema, parts)

    @classmethod
    def fit(cls, store: Store, method: Setting, training: Training) -> Self:
        engine = store.engine
        rows = engine.computed_once(training.rows(engine, numbered=True), "samples")
        fitted = cls(
            store, method, training.schema(), {"classes": training.class_table, "samples": rows}
        )
        fitted._check_k([method], leaving_one_out=False)
        fitted.shelf, gaps = indexed(fitted, fitted.parts.pop("samples"), fitted.vocabulary)
        fitted.shelf.table.add(ids_of(engine, training, rows))
        _note_gaps(gaps)
        return fitted

    @classmethod
    def restore(cls, store: Store, saved: Saved, method: Method, schema: Schema) -> Self:
        """The index stays where it was saved."""
        if "index" not in saved.settings:
            return super().restore(store, saved, method, schema)
        small = [part for part in _SMALL_PARTS if part in saved.parts]
        restored = super().restore(store, replace(saved, parts=small), method, schema)
        recorded, metric = saved.settings["index"], restored.method.metric
        restored.shelf = Shelf.reopened(store.lend(saved), recorded, restored.layout, metric)
        return restored

    def voting_by(self, method: Setting) -> Self:
        """Another classifier on the same index, so with the same metric and scaling."""
        other = type(self)(self.store, method, self.schema, self.parts)
        other.shelf = self.shelf
        return other

    def contents(self, training: FitOptions) -> Contents:
        contents = super().contents(training)
        recorded, tables = self.shelf.to_save()
        macros = {}
        if isinstance(self.store, DuckStore) and training.save:
            saved_as = partial(self.store.part_named, training.save)
            macros["neighbours"] = listing.macro(self, self.shelf, saved_as, recorded["suffix"])
        settings = {**contents.settings, "index": recorded}
        return replace(contents, settings=settings, parts={**self.parts, **tables}, macros=macros)

    @cached_property
    def shelf(self) -> Shelf:
        return indexed(self, self.parts["samples"], self.vocabulary, counts_constants=True)[0]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.fetch(self.engine, self.parts.get("categories"), self.layout)

    @property
    def samples(self) -> Relation:
        """The training rows: number, class, and f0, f1, ... for the features that are numbers."""
        if "samples" in self.parts:
            return self.parts["samples"]
        points, members = self.shelf.table("points"), self.shelf.table("members")
        features = list(self.schema.numbers)
        return self.engine.query(
            "neighbours/samples", points=points, members=members, features=features
        )

    def score(self, rows: Relation, count: int, *, explain: bool) -> Relation:
        engine, voters = self.engine, self._voters_for(count)
        columns = {"number": "BIGINT", "class": "INTEGER", "probability": "DOUBLE"}
        columns |= {"gaps": "INTEGER", "is_blank": "BOOLEAN", "is_too_large": "BOOLEAN"}
        predict = partial(voters.predict, setting=self.method)
        queries, batch = self._queries(rows), self._batch_rows([self.method])
        scores = self._apply(voters, predict, queries, count, batch, columns | voters.share_columns)
        [(gaps, blank, empty, is_too_large)] = engine.fetch("neighbours/faults", scores=scores)
        if is_too_large:
            refuse_infinite(engine, rows, self.schema.numbers)
        _note_gaps(gaps)
        if blank:
            note(f"Predicted NULL for {counted(blank, 'row')} with no feature at all.")
        note_empty_windows(empty)
        if not explain:
            return scores
        most_voters = self.method.k if isinstance(self.method, KNN) else self.classes.total
        pairs = self._nearest(rows, count, min(MOST_EXPLAINED, most_voters or 0), self.method)
        return listing.explained(self, self.shelf, scores, pairs)

    def score_plain(self, values: Sequence[Any]) -> Relation | None:
        row = self.vocabulary.plain_point(self.layout, values)
        if row is None:
            return None
        voters, is_blank = self._voters_for(1), np.zeros(1, bool)
        scores = voters.classify(self.engine.embedded, row, self.method, is_blank)
        if scores["class"][0] == NO_CLASS:
            return None
        return self.engine.query(
            "neighbours/one_score", scores={name: each.item() for name, each in scores.items()}
        )

    def neighbours(self, rows: Relation, count: int, k: int) -> Relation:
        """query, rank, neighbour, the label, distance."""
        self._check_k([KNN(k)], leaving_one_out=False)
        refuse_infinite(self.engine, rows, self.schema.numbers)
        return listing.ranked(self, self.shelf, rows, self._nearest(rows, count, k), k)

    def held_out(self, sample: int | None = None) -> Relation:
        voters = self._testing([self.method])
        columns = {"actual": "INTEGER", "class": "INTEGER", "n": "BIGINT"} | voters.share_columns
        test = partial(voters.held_out, setting=self.method)
        return self._test(voters, test, [self.method], sample, columns)

    def mistakes(self, settings: Sequence[Setting], sample: int | None) -> Array:
        """(settings, classes): the rows of each class that a setting gets wrong, by one search."""
        voters = self._testing(settings)
        columns = dict.fromkeys(["setting", "actual", "n"], "BIGINT")
        counts = self._test(
            voters, partial(voters.mistakes, settings=settings), settings, sample, columns
        )
        totals = counts.select(
            "sum(n)::BIGINT AS n", "GROUP BY setting, actual ORDER BY setting, actual"
        )
        return np.asarray(self.engine.arrays(totals)["n"]).reshape(len(settings), -1)

    def guesses(self, settings: Sequence[Setting], sample: int | None) -> Guesses:
        """What each setting predicts for each tested row, by one search."""
        voters = self._testing(settings)
        queries, query_of_row, numbers = self._members.tested(sample)
        batches = [
            voters.guesses(self.engine.embedded, _part(queries, part), settings)
            for part in slices(len(queries["n"]), self._batch_rows(settings))
        ]
        actual, predicted = (np.hstack(each) for each in zip(*batches, strict=True))
        order = numbers.argsort()
        return Guesses(
            numbers[order], actual[query_of_row[order]], predicted[:, query_of_row[order]]
        )

    def spacings(self, ranks: Array, sample: int) -> Array:
        """(ranks, tested rows): how far a sample of training rows are from their neighbours."""
        queries = self._members.tested(sample).queries
        return self._testing([]).spacings(self.engine.embedded, queries, ranks)

    def largest_k(self, *, leaving_one_out: bool, method: Setting | None = None) -> int:
        """A Parzen window needs one row more than its k, to reach to."""
        groups = self._members.groups if leaving_one_out and self.schema.group else None
        left_out = groups.largest if groups else leaving_one_out
        return self.classes.total - left_out - isinstance(method or self.method, Parzen)

    def sample_size(self, settings: Sequence[Setting]) -> int | None:
        """How many rows to test where an estimate will do; None for all."""
        total, size = self.classes.total, _SAMPLE_ROWS
        if any(isinstance(each, Parzen) and each.kernel == "gaussian" for each in settings):
            # Such a window may hold every row.
            size = min(size, max(_MOST_GAUSSIAN_PAIRS // total, _LEAST_SAMPLE_ROWS))
        saves_half = total > 2 * size
        return size if saves_half else None

    @cached_property
    def _members(self) -> Members:
        return Members(self.shelf.members, self.classes.total)

    def _voters(self, index: Index) -> Voters:
        costs = None if self.schema.costs is None else np.array(self.schema.costs)
        return Voters(index, self.vocabulary, np.array(self.classes.rows), costs)

    def _voters_for(self, queries: int) -> Voters:
        is_window = isinstance(self.method, Parzen)
        return self._voters(self.shelf.index_for(queries, may_need_all=is_window))

    def _testing(self, settings: Sequence[Setting]) -> Voters:
        self._check_k(settings, leaving_one_out=True)
        groups = self._members.groups if self.schema.group else None
        return replace(self._voters(self.shelf.whole()), groups=groups)

    def _test(
        self,
        voters: Voters,
        test: BatchFunction,
        settings: Sequence[Setting],
        sample: int | None,
        columns: Mapping[str, str],
    ) -> Relation:
        tested = self._members.tested(sample).queries
        queries, count = self.engine.register(tested), len(tested["n"])
        return self._apply(voters, test, queries, count, self._batch_rows(settings), columns)

    def _nearest(
        self, rows: Relation, count: int, k: int, voting_by: Setting | None = None
    ) -> Relation:
        voters = self._voters_for(count)
        find = partial(voters.neighbours, k=k, voting_by=voting_by)
        batch = self._batch_rows([KNN(k)])
        return self._apply(voters, find, self._queries(rows), count, batch, NEIGHBOUR_COLUMNS)

    def _apply(self, voters: Voters, *arguments: Any) -> Relation:
        """An index that reads from the database cannot be sent to a cluster's executors."""
        can_travel = isinstance(voters.index, HeldIndex)
        return (self.engine.apply if can_travel else self.engine.apply_here)(*arguments)

    def _check_k(self, settings: Sequence[Setting], *, leaving_one_out: bool) -> None:
        widest = max(settings, key=lambda each: each.k or 0, default=None)
        if widest is None or widest.k is None:
            return
        most = self.largest_k(leaving_one_out=leaving_one_out, method=widest)
        if widest.k > most:
            aside = "a whole group" if self.schema.group else "one"
            why = f" Leave-one-out sets {aside} aside." if leaving_one_out else ""
            raise Error(
                f"--k {widest.k} is too large for {counted(self.classes.total, 'training row')}: "
                f"the most is {most}.{why}"
            )

    def _queries(self, rows: Relation) -> Relation:
        return for_numpy(self.engine, rows, self.layout, "number", "is_blank")

    def _batch_rows(self, settings: Sequence[Setting]) -> int:
        """Windows add up their votes over all blocks. Neighbours wait for the last, if several."""
        windows = sum(isinstance(each, Parzen) for each in settings)
        neighbours = max(each.k or 1 for each in settings) if self.shelf.stored.blocks > 1 else 0
        numbers = self.shelf.space.axes + len(self.classes) * (1 + windows) + 4 * len(settings)
        return max(
            _LEAST_BATCH_ROWS, _BATCH_NUMBERS // (numbers + _NUMBERS_PER_NEIGHBOUR * neighbours)
        )


def note_empty_windows(count: int) -> None:
    if count:
        rows = counted(count, "row")
        note(f"Predicted NULL for {rows} with an empty window. A larger --h helps.")


def _note_gaps(gaps: int) -> None:
    if gaps:
        note(f"Used the training mean for {counted(gaps, 'missing number')}.")


def _part(columns: Columns, rows: slice) -> Columns:
    return {name: column[rows] for name, column in columns.items()}

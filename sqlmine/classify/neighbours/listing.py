"""Names the neighbours that a search found: for `neighbours`, its macro, and --explain."""

from collections.abc import Callable

import numpy as np

from sqlmine.classify.classifier import Classifier
from sqlmine.classify.neighbours.points import Columns
from sqlmine.classify.neighbours.shelf import Shelf
from sqlmine.classify.neighbours.space import TOLERANCE
from sqlmine.classify.neighbours.stored import sql_terms
from sqlmine.classify.neighbours.voters import MOST_EXPLAINED
from sqlmine.classify.samples import Inputs
from sqlmine.engine import EmbeddedEngine, Relation
from sqlmine.sources.dataset import unused_name

_COLUMNS = ("query", "rank", "neighbour", "distance")
_EXPLAINED_AT_ONCE = 100_000


def ranked(
    classifier: Classifier, shelf: Shelf, rows: Relation, pairs: Relation, k: int
) -> Relation:
    """`pairs` has `NEIGHBOUR_COLUMNS`, for the new `rows`."""
    engine = classifier.engine
    names = _naming(classifier, shelf, shelf.table, classifier.parts["classes"])
    stored = engine.create("neighbours/ranked", rows=rows, pairs=pairs, k=k, **names)
    return stored.select("*", "ORDER BY 1, 2")


def macro(
    classifier: Classifier, shelf: Shelf, saved_as: Callable[[str], Relation], suffix: str
) -> str:
    """The parameters and the body of NAME_neighbours."""

    def table(name: str) -> Relation:
        return saved_as(name + suffix)

    engine, stored = classifier.engine, shelf.stored
    inputs = Inputs.of_macro(engine, classifier.schema, "_sqlmine_inputs")
    return engine.render(
        "neighbours/macro",
        inputs=inputs,
        rows=inputs.rows(engine),
        categories=saved_as("categories"),
        total=classifier.classes.total,
        **sql_terms(shelf.space, table, stored.extents, stored.vector_type),
        **_naming(classifier, shelf, table, saved_as("classes")),
    )


def explained(classifier: Classifier, shelf: Shelf, scores: Relation, pairs: Relation) -> Relation:
    """The scores, and `because`: the nearest voters in words."""
    engine, labels = classifier.engine, list(map(str, classifier.classes.labels))

    def describe(_: EmbeddedEngine, columns: Columns) -> Columns:
        found = zip(columns["n"], columns["class"], columns["distance"], strict=True)
        words = [
            f"{f' and {rows - 1} like it' if rows > 1 else ''}: {labels[number]} at {distance:.3g}"
            for rows, number, distance in found
        ]
        return {**columns, "words": np.array(words, object)}

    numbered = engine.create("neighbours/numbered", rows=pairs)
    columns = {"query": "BIGINT", "point": "BIGINT", "distance": "DOUBLE", "words": "STRING"}
    voters = engine.apply(describe, numbered, numbered.rows, _EXPLAINED_AT_ONCE, columns)
    names = _naming(classifier, shelf, shelf.table, classifier.parts["classes"])
    return engine.create(
        "neighbours/explained", scores=scores, pairs=voters, most=MOST_EXPLAINED, **names
    )


def _naming(
    classifier: Classifier, shelf: Shelf, table: Callable[[str], Relation], classes: Relation
) -> dict[str, object]:
    """What neighbours/_named.sql needs."""
    return {
        "members": table("members"),
        "ids": table("ids") if shelf.table.has_ids else None,
        "classes": classes,
        "label": unused_name(classifier.schema.label, _COLUMNS),
        "tolerance": TOLERANCE,
    }

"""The steps from training rows to a shelf: number the categories, name the rows, build."""

from typing import cast

import numpy as np

from sqlmine.classify.classifier import Classifier
from sqlmine.classify.neighbours.building import Builder, block_rows
from sqlmine.classify.neighbours.cores import one_blas_thread
from sqlmine.classify.neighbours.points import Layout
from sqlmine.classify.neighbours.shelf import Shelf
from sqlmine.classify.neighbours.vocabulary import Vocabulary
from sqlmine.classify.samples import Training
from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, quoted
from sqlmine.options.classifiers import Distances

_MOST_COSINE_CATEGORIES = 2000


def categories_of(engine: Engine, rows: Relation, layout: Layout) -> Relation:
    columns = {feature: f"f{feature}" for feature in layout.categories}
    return engine.create("neighbours/categories", rows=rows, columns=columns)


def ids_of(engine: Engine, training: Training, rows: Relation) -> dict[str, Relation]:
    """The table `ids`, unless a row's name follows from its number."""
    if training.id:
        return {"ids": engine.store(rows.select("number, id"), "ids")}
    if engine.numbers_have_gaps:
        return {"ids": engine.create("neighbours/positions", source=training.data)}
    return {}


@one_blas_thread()
def indexed(
    classifier: Classifier,
    rows: Relation,
    vocabulary: Vocabulary,
    *,
    counts_constants: bool = False,
) -> tuple[Shelf, int]:
    """Also gives how many numbers were missing.

    Models of the first format let a number that never varied count towards distances.
    """
    engine, schema, count = classifier.engine, classifier.schema, classifier.classes.total
    settings, layout = cast(Distances, classifier.method), Layout.of(schema)
    if settings.metric == "cosine":
        _check_cosine([schema.names[each] for each in layout.categories], vocabulary.sizes)
    engine.progress("Indexing the training rows")
    if count <= block_rows(layout):
        builder = Builder(engine, rows, schema, layout, vocabulary, settings, counts_constants)
        return Shelf.holding(engine, builder.in_memory()), builder.gaps
    copy = engine.store(rows, "samples")  # numbered once, as it is read several times
    builder = Builder(engine, copy, schema, layout, vocabulary, settings, counts_constants)
    return Shelf.of_tables(engine, *builder.in_blocks(count)), builder.gaps


def _check_cosine(names: list[str], sizes: list[int]) -> None:
    """Each value of a category becomes an axis."""
    if sum(sizes) + len(sizes) > _MOST_COSINE_CATEGORIES:
        raise Error(
            f"For --metric cosine, {quoted(names[np.argmax(sizes)])} has too many "
            f"categories ({max(sizes):,}). Use another metric, or --exclude-column."
        )

"""Notes the categories of new rows that a model never saw."""

from sqlmine.classify.categories import nearest_spelling
from sqlmine.classify.classifier import Classifier
from sqlmine.engine import Relation
from sqlmine.messages import counted, note, quoted

_MOST_NOTES = 3
_MOST_SPELLINGS = 10_000


def note_categories(classifier: Classifier, rows: Relation) -> None:
    """`rows` has f0, f1, ..."""
    engine, schema = classifier.engine, classifier.schema
    kinds = schema.features.values()
    columns = {index: f"f{index}" for index, kind in enumerate(kinds) if kind == "category"}
    if not columns:
        return
    known = _known(classifier)
    found = engine.fetch("classify/unseen", rows=rows, columns=columns, known=known)
    for index, count, distinct, commonest in found[:_MOST_NOTES]:
        own = known.select("DISTINCT value", f"WHERE feature = {index}")
        spellings = engine.rows(own.select("*", f"ORDER BY value LIMIT {_MOST_SPELLINGS}").query)
        others = f" and {counted(distinct - 1, 'other value')}" if distinct > 1 else ""
        note(
            f"Column {quoted(schema.names[index])} holds {quoted(commonest)}{others}, "
            f"not seen in training, in {counted(count, 'row')}."
            + nearest_spelling([commonest], [value for (value,) in spellings if value])
        )
    if more := found[_MOST_NOTES:]:
        note(f"Values not seen in training are also in {counted(len(more), 'more column')}.")


def _known(classifier: Classifier) -> Relation:
    """feature, value: the categories of the training rows."""
    parts = classifier.parts
    return parts["categories" if "categories" in parts else "counts"].select("feature, value")

"""Counts a classifier's mistakes by leave-one-out, on a sample where all rows would be slow."""

from sqlmine.classify.classifier import Classifier
from sqlmine.classify.marks import Marks
from sqlmine.classify.neighbours.classifier import NeighbourClassifier, note_empty_windows


def is_possible(classifier: Classifier) -> bool:
    """It is not, if k needs every row."""
    if not isinstance(classifier, NeighbourClassifier):
        return True
    return (classifier.method.k or 0) <= classifier.largest_k(leaving_one_out=True)


def usual_sample(classifier: Classifier) -> int | None:
    """How many rows to test; None for all."""
    if isinstance(classifier, NeighbourClassifier):
        return classifier.sample_size([classifier.method])
    return None


def marks(classifier: Classifier) -> Marks | None:
    if not is_possible(classifier):
        return None
    engine, confusion = classifier.engine, classifier.parts.get("confusion")
    if confusion is None:
        outcomes = classifier.held_out(usual_sample(classifier))
        confusion = engine.query("evaluation/confusion", outcomes=outcomes)
    tally = engine.rows(confusion.select("actual, predicted, n").query)
    note_empty_windows(sum(n for _, predicted, n in tally if predicted is None))
    return Marks.of(tally, len(classifier.classes))

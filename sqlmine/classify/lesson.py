"""Training rows and costs, on which any method can be fitted without reading them again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from logging import LogRecord
from threading import get_ident
from typing import Any, Self, TypeVar

from sqlmine.classify.bayes.classifier import BayesClassifier
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.goal import class_costs
from sqlmine.classify.neighbours.classifier import NeighbourClassifier
from sqlmine.classify.samples import Training
from sqlmine.messages import log
from sqlmine.options.classifiers import KNN, Method, NaiveBayes, Parzen, TrainingOptions
from sqlmine.store import Store

_Classifier = TypeVar("_Classifier", bound=Classifier)


@dataclass(frozen=True)
class Lesson:
    store: Store
    training: Training
    costs: Sequence[tuple[str, float]]

    @classmethod
    def read(
        cls, store: Store, source: Any, options: TrainingOptions, text: Sequence[str] = ()
    ) -> Self:
        return cls(store, Training.read(store, source, options, text), options.named_costs)

    def fit(self, method: Method) -> Classifier:
        """With the settings as they are: nothing is tuned."""
        if isinstance(method, NaiveBayes):
            return self.fit_bayes(method)
        return self.fit_neighbours(method)

    def fit_bayes(self, method: NaiveBayes) -> BayesClassifier:
        return self._with_costs(BayesClassifier.fit(self.store, method, self.training))

    def fit_neighbours(self, method: KNN | Parzen) -> NeighbourClassifier:
        return self._with_costs(NeighbourClassifier.fit(self.store, method, self.training))

    def _with_costs(self, classifier: _Classifier) -> _Classifier:
        costs = class_costs(self.costs, classifier.classes)
        classifier.schema = replace(classifier.schema, costs=costs)
        return classifier


@contextmanager
def held_notes() -> Iterator[list[str]]:
    """Collect this thread's notes and print none, since a trial fit may be thrown away."""
    held: list[str] = []
    thread = get_ident()

    def passes(record: LogRecord) -> bool:
        if is_ours := get_ident() == thread:
            held.append(record.getMessage())
        return not is_ours

    log.filters.insert(0, passes)
    try:
        yield held
    finally:
        log.removeFilter(passes)

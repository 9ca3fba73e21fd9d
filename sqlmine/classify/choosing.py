"""Chooses the settings that `fit` was not given, and for `fit auto`, the method too."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from sqlmine.classify import summary, tuning
from sqlmine.classify.bayes.classifier import BayesClassifier
from sqlmine.classify.classifier import Classifier
from sqlmine.classify.contest import Array, Entry, Verdict, decide, decide_among
from sqlmine.classify.goal import Goal, least
from sqlmine.classify.lesson import Lesson, held_notes
from sqlmine.classify.marks import Record
from sqlmine.classify.neighbours.classifier import NeighbourClassifier
from sqlmine.classify.repeats import Repeats, is_flattered
from sqlmine.messages import note
from sqlmine.options.classifiers import KNN, Auto, Method, NaiveBayes, Parzen, Scale

_SCALES: tuple[Scale, ...] = ("standard", "robust", "minmax", "none")
# The scalings are compared quickly, and only the best is tuned in full.
_SCREENING_KS = (1, 3, 7, 15)
_SCREENING_ROWS = 2000
_MOST_BAYES_ROWS = 50_000


def tuned(lesson: Lesson, method: KNN | Parzen) -> Classifier:
    """With the k or h that does best by leave-one-out, and the weighting, if that is open."""
    entry = _tuned_entry(lesson.fit_neighbours(method))
    _, verdict, remarks = _judged(lesson, [entry])
    chosen = verdict.method

    parameter = "k" if isinstance(method, KNN) else "h"
    values = [getattr(each, parameter) for each in entry.settings]
    flags = f"--{parameter} {getattr(chosen, parameter):g} from {min(values):g} to {max(values):g}"
    if isinstance(method, KNN) and isinstance(chosen, KNN) and method.has_open_weights:
        flags += f", and --weights {chosen.weights},"
    note(f"Chose {flags} {_how(verdict)}")
    return _kept(verdict, Record(verdict.marks, remarks, is_tuned=True))


def best_of_all(lesson: Lesson, auto: Auto) -> Classifier:
    """The best of kNN, Parzen windows and naive Bayes. Only naive Bayes reads text."""
    with held_notes() as notes:
        entries = [] if auto.text else _neighbour_entries(lesson, auto)
    with held_notes() as bayes_notes:
        entries += _bayes_entries(lesson, auto, entries[0].number if entries else None)
    verdicts, verdict, remarks = _judged(lesson, entries)

    for each in dict.fromkeys(bayes_notes if isinstance(verdict.method, NaiveBayes) else notes):
        note(each)
    note(f"Chose {verdict.method.name} {_how(verdict)}")
    verdicts.sort(key=lambda each: (each.entry is not verdict.entry, each.loss))
    tried = [
        summary.described(each.method)
        | {"tested": each.marks.total}
        | summary.figures(each.entry.classifier, each.marks)
        for each in verdicts
    ]
    return _kept(verdict, Record(verdict.marks, remarks, is_tuned=True, tried=tried))


def _how(verdict: Verdict) -> str:
    classifier, tested = verdict.entry.classifier, verdict.marks.total
    sample = "a seeded sample of " if tested < classifier.classes.total else ""
    goal, wrong = Goal.of(classifier), int(sum(verdict.plain_marks.missed))
    aim = ", for the best balanced accuracy" if goal.is_balanced else ""
    return (
        f"by leave-one-out{', for the least cost' if goal.costs else aim}: "
        f"{wrong:,} wrong in {sample}{tested:,} rows. The figures allow for the luck in choosing."
    )


def _kept(verdict: Verdict, record: Record) -> Classifier:
    classifier = verdict.entry.classifier
    classifier.method, classifier.record = verdict.method, record
    record.note_remarks()
    return classifier


def _judged(lesson: Lesson, entries: Sequence[Entry]) -> tuple[list[Verdict], Verdict, list[str]]:
    """The verdict on each entry, that on them all, and any remarks on repeated rows."""
    verdicts, verdict = _decided(lesson, entries)
    repeats = Repeats.find(lesson)
    if repeats is None:
        return verdicts, verdict, []
    without = repeats.marks_without(verdict.method)
    if without and repeats.look_like_copies and is_flattered(verdict.plain_marks, without):
        verdicts, verdict = _decided(lesson, [_unfooled(each, repeats) for each in entries])
        without = repeats.marks_without(verdict.method)
    return verdicts, verdict, [repeats.remark(without)]


def _decided(lesson: Lesson, entries: Sequence[Entry]) -> tuple[list[Verdict], Verdict]:
    verdicts = [decide(entry, lesson.training) for entry in entries]
    return verdicts, decide_among(verdicts, lesson.training) if verdicts[1:] else verdicts[0]


def _unfooled(entry: Entry, repeats: Repeats) -> Entry:
    """Each weighting keeps only the k or h that is best on the distinct rows.

    All rows still choose among the weightings, as one that trusts an exact match loses nothing.
    """
    if not isinstance(entry.classifier, NeighbourClassifier):
        return entry
    with held_notes():
        distinct = repeats.without.fit_neighbours(entry.classifier.method)
    largest = distinct.largest_k(leaving_one_out=True)
    settings = [
        each
        for each in entry.settings
        if isinstance(each, KNN | Parzen)
        and each.scale == distinct.method.scale
        and (each.k or 0) <= largest
    ]
    tested = _entry(distinct, settings, distinct.sample_size(settings))
    lines = [tested.only(list(line)) for _, line in groupby(settings, _weighting)]
    return entry.only([line.settings[line.best] for line in lines])


def _weighting(method: Method) -> str | None:
    return method.weights if isinstance(method, KNN) else None


def _tuned_entry(classifier: NeighbourClassifier) -> Entry:
    settings = tuning.open_settings(classifier)
    return _entry(classifier, settings, classifier.sample_size(settings))


def _entry(
    classifier: NeighbourClassifier, settings: Sequence[KNN | Parzen], sample: int | None
) -> Entry:
    number, actual, predicted = classifier.guesses(settings, sample)
    return Entry(classifier, settings, number, actual, predicted != actual)


def _neighbour_entries(lesson: Lesson, auto: Auto) -> list[Entry]:
    """kNN and Parzen windows, with the scaling that does best in a quick test."""
    features = lesson.training.features
    has_scales_to_compare = len(features) > 1 and any(each.is_number for each in features)
    scales = _SCALES if has_scales_to_compare else _SCALES[:1]
    methods = [KNN(scale=scale, prior=auto.prior) for scale in scales]
    classifiers = [lesson.fit_neighbours(method) for method in methods]
    screened = list(map(_screened, classifiers, methods))
    place = int(least(np.array([each.losses.min() for each in screened])))
    best = classifiers[place]
    del screened[place]
    nearest = _tuned_entry(best)
    for other in screened:
        if np.array_equal(other.number, nearest.number):
            # It cannot win on all these rows, but may on a half: the scaling was a choice too.
            nearest = nearest.followed_by(other)
    windows = best.voting_by(Parzen(scale=best.method.scale, prior=auto.prior))
    return [nearest, _tuned_entry(windows)]


def _screened(classifier: NeighbourClassifier, method: KNN) -> Entry:
    largest = tuning.usual_ks(classifier)[-1]
    ks = sorted({min(k, largest) for k in _SCREENING_KS})
    settings = [replace(method, k=k, weights="inverse") for k in ks]
    is_large = classifier.classes.total > _SCREENING_ROWS
    return _entry(classifier, settings, _SCREENING_ROWS if is_large else None)


def _bayes_entries(lesson: Lesson, auto: Auto, numbers: Array | None) -> list[Entry]:
    """With each density that applies, on the rows that the other methods were tested on."""
    features = lesson.training.features
    if not auto.text and any(each.width for each in features):
        return []  # the coordinates of an embedding say little one by one
    kernel = lesson.fit_bayes(NaiveBayes(text=auto.text, density="kernel", prior=auto.prior))
    entries = [_bayes_entry(kernel.with_normal_densities(), numbers)]
    if kernel.numbers:
        entries.append(_bayes_entry(kernel, entries[0].number))
    return entries


def _bayes_entry(classifier: BayesClassifier, numbers: Array | None) -> Entry:
    outcomes = classifier.held_out_with(numbers).select("number, actual, class", "ORDER BY number")
    number, actual, predicted = classifier.engine.arrays(outcomes).values()
    if numbers is None:
        size = min(len(number), _MOST_BAYES_ROWS)
        numbers = np.random.default_rng(0).choice(number, size, replace=False)
    kept = np.isin(number, numbers)
    is_missed = (predicted != actual)[None, kept]
    return Entry(classifier, [classifier.method], number[kept], actual[kept], is_missed)

"""Finds the classes of the training rows, and refuses a label that does not hold classes."""

import re
from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple
from unicodedata import normalize

from sqlmine.classify.labels import label_expression
from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, counted, listed, note, quoted
from sqlmine.options.classifiers import TrainingOptions
from sqlmine.sources import Dataset, values
from sqlmine.sources.dataset import is_text
from sqlmine.sources.features import ENOUGH_ROWS
from sqlmine.sources.guesses import MISSING

_IDENTIFIER_SHARE = 0.9  # distinct labels, as a share of the rows
_MOST_FRACTIONAL_CLASSES = 12  # enough for ratings in half stars
_MOST_UNREMARKED_NUMBERS = 40
_WHOLE = re.compile(r"[-+]?\d+([.,]0+)?")
_DECIMAL = re.compile(r"[-+]?\d+([.,]\d+)?")
_SIGNS_OF_A_GAP = MISSING - {"none", "-"}  # these two are usual names of classes
_NUMBER = re.compile(r"[-+]?[\d.,]*\d([eE][-+]?\d+)?")


class _Found(NamedTuple):
    """The classes, and the row of classify/class_totals.sql."""

    table: Relation
    classes: int
    rows: int
    unlabelled: int | None
    smallest: int
    texts: list[str]


def read_classes(
    engine: Engine, data: Dataset, label: str, options: TrainingOptions
) -> tuple[str, Relation]:
    """SQL for a training row's label, and rows of spelling, label, class, n."""
    holds_text = is_text(data.columns[label])
    merges_case = holds_text and options.ignore_case
    expression = label_expression(engine, data, label)
    found = _find(engine, data, expression, merges_case, options.max_classes)
    if holds_text and data.is_from_file and _are_numbers_with_gaps(engine, found):
        expression = f"TRY_CAST({engine.name(label)} AS BIGINT)"
        found = _find(engine, data, expression, merges_case, options.max_classes)
    if not merges_case and len({text.lower() for text in found.texts}) < len(found.texts):
        values.note_case_variants(engine, found.table, "spelling", "labels")
    _check_count(label, found, options)
    if label not in map(data.column, options.categories):
        _check_for_measurement(label, found)
        _note_doubtful_classes(label, found)
    _check_limit(label, found, options.max_classes)
    if found.unlabelled:
        note(f"Left out {counted(found.unlabelled, 'row')} with no {quoted(label)}.")
    return expression, found.table


def _find(engine: Engine, data: Dataset, label: str, merges_case: bool, most: int) -> _Found:
    table = engine.create("classify/classes", source=data, label=label, merges_case=merges_case)
    [totals] = engine.fetch("classify/class_totals", classes=table, most=most)
    return _Found(table.select("*", "WHERE spelling IS NOT NULL"), *totals)


def _are_numbers_with_gaps(engine: Engine, found: _Found) -> bool:
    """NA among classes such as 1, 2 and 3 is a gap; among NA, EU and AS it is a class."""
    if not any(map(_WHOLE.fullmatch, found.texts)):
        return False
    profile = values.profiles(engine, found.table, ["spelling"])["spelling"]
    return set(profile) - {"blank"} == {"whole", "missing"}


def _check_count(label: str, found: _Found, options: TrainingOptions) -> None:
    what = f"The label {quoted(label)}"
    if not found.classes:
        raise Error(f"{what} has no values{' where --where holds' if options.where else ''}.")
    if found.classes == 1:
        only = quoted(min(found.texts))
        raise Error(f"{what} has only one class, {only}. A classifier needs two.")
    if found.rows >= ENOUGH_ROWS and found.classes >= _IDENTIFIER_SHARE * found.rows:
        raise Error(
            f"{what} differs in nearly every row ({found.classes:,} values in {found.rows:,}), "
            "so it is an identifier or a measurement, not a class."
        )


def _check_for_measurement(label: str, found: _Found) -> None:
    """Whole numbers may be ages or the codes of products, so they only get a note."""
    numbers = sorted(filter(_NUMBER.fullmatch, found.texts))
    # One word is allowed, since it may stand for a gap.
    if found.classes <= _MOST_FRACTIONAL_CLASSES or len(numbers) < len(found.texts) - 1:
        return
    what = f"The label {quoted(label)} has {found.classes:,} different numbers"
    if fractions := [number for number in numbers if not _WHOLE.fullmatch(number)]:
        raise Error(
            f"{what}, such as {min(fractions, key=len)}, so it is a measurement, not a class. "
            "Cut it into ranges with a query, or if each number is a class, add --category for it."
        )
    if found.classes > _MOST_UNREMARKED_NUMBERS and found.smallest == 1:
        note(f"{what}, and each is a class. If it is a measurement, cut it into ranges first.")


def _note_doubtful_classes(label: str, found: _Found) -> None:
    """Labels stay as they were typed, since 1.10 and NA may be names."""
    what = f"The label {quoted(label)} has"
    if gaps := sorted(text for text in found.texts if text.lower() in _SIGNS_OF_A_GAP):
        note(f"{what} {listed(gaps)} among its classes. To leave such rows out, use --where.")
    spellings = defaultdict(list)
    for text in sorted(found.texts):
        spellings[_likely_meaning(text)].append(text)
    if same := next((texts for texts in spellings.values() if len(texts) > 1), None):
        note(f"{what} {listed(same)} as different classes. If they are one, write them one way.")


def _likely_meaning(label: str) -> Decimal | str:
    """A number's value, or a word without a full stop and in ordinary letters."""
    if _DECIMAL.fullmatch(label):
        return Decimal(label.replace(",", "."))
    return normalize("NFKC", label).rstrip(".")


def _check_limit(label: str, found: _Found, most: int) -> None:
    if found.classes > most:
        raise Error(
            f"The label {quoted(label)} has {found.classes:,} classes, and the limit is {most:,}. "
            "Merge some, or raise --max-classes."
        )

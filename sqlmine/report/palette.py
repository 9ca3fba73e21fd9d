"""The classes that a page draws apart. Each keeps one look in all its pictures."""

from collections import Counter
from typing import NamedTuple

from sqlmine.classify.labels import Classes
from sqlmine.pictures.style import DISTINCT_COLOURS
from sqlmine.pictures.wording import name_of


class Drawn(NamedTuple):
    number: int
    """The class's, in the model."""
    name: str
    look: int
    """The number of its colour, mark and dash."""


def drawn_classes(classes: Classes) -> list[Drawn]:
    """The largest, as many as there are colours, in the model's order."""
    largest = Counter(dict(enumerate(classes.rows))).most_common(DISTINCT_COLOURS)
    numbers = sorted(number for number, _ in largest)
    return [Drawn(n, name_of(classes.labels[n]), look) for look, n in enumerate(numbers)]


def remark_on(classes: Classes) -> str:
    """A sentence, if some classes are not drawn."""
    if len(classes) <= DISTINCT_COLOURS:
        return ""
    return f"Only the {DISTINCT_COLOURS} largest of the {len(classes):,} classes are drawn."

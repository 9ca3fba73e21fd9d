"""What a section can hold. Each is drawn by the macro of its name in parts.html.

Users' names go into HTML, which wraps them at any width. Plotly draws only numbers.
"""

import html
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from plotly.graph_objects import Figure

from sqlmine.pictures.style import GLYPHS, colour

_BLUE = colour(0)
_GLYPHS = GLYPHS | {"circle-open": "◯"}


class Part:
    @property
    def longest(self) -> float:
        """The greatest amount among its bars. Those of one section share a scale."""
        return 0

    @property
    def macro(self) -> str:
        return type(self).__name__.lower()


class Key(NamedTuple):
    """An entry of a legend."""

    name: str
    colour: str
    glyph: str = "■"
    dash: str = ""
    """How its line is drawn, if it has one."""


@dataclass(frozen=True)
class Sentences(Part):
    sentences: Sequence[str]

    @property
    def pieces(self) -> list[list[str]]:
        """Of each sentence. Every other piece is a name in quotes, to be set in bold."""
        return [re.split("(?<=“)(.+?)(?=”)", sentence) for sentence in self.sentences]


class Length(NamedTuple):
    """One bar."""

    amount: float
    text: str
    colour: str = _BLUE


@dataclass(frozen=True)
class Bars(Part):
    """For each name, a bar or two."""

    rows: Sequence[tuple[str, Sequence[Length]]]
    keys: Sequence[Key] = ()

    @property
    def longest(self) -> float:
        return max((bar.amount for _, bars in self.rows for bar in bars), default=0)


class Card(NamedTuple):
    title: str
    remark: str
    part: Part
    colour: str = _BLUE


@dataclass(frozen=True)
class Cards(Part):
    """Small parts, side by side."""

    cards: Sequence[Card]
    keys: Sequence[Key] = ()

    @property
    def longest(self) -> float:
        return max(card.part.longest for card in self.cards)


class Cell(NamedTuple):
    text: str
    shade: float = 0
    """From 0 to 1."""


@dataclass(frozen=True)
class Grid(Part):
    """A table of shaded figures."""

    corner: str
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Cell]]]


class Link(NamedTuple):
    start: str
    end: str
    weight: float
    """From 0 to 1."""
    text: str


@dataclass(frozen=True)
class Network(Part):
    """Two columns of names, and lines from the first to the second."""

    headings: tuple[str, str]
    links: Sequence[Link]

    @property
    def sides(self) -> tuple[list[str], list[str]]:
        """Names that are linked stand near each other, so that few lines cross."""
        forward = _by_family([(link.start, link.end) for link in self.links])
        ends = _distinct(end for _, end in forward)
        starts = _facing(forward, ends)
        ends = _facing([(end, start) for start, end in forward], starts)
        return _facing(forward, ends), ends


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _by_family(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Each pair is followed by those that can be reached from it through shared names."""
    ordered = []
    while pairs:
        family, pairs = pairs[:1], pairs[1:]
        for start, end in family:  # which grows meanwhile
            family += [pair for pair in pairs if pair[0] == start or pair[1] == end]
            pairs = [pair for pair in pairs if pair not in family]
        ordered += family
    return ordered


def _facing(pairs: Sequence[tuple[str, str]], opposite: list[str]) -> list[str]:
    """The pairs' first names, each by the mean place of its partners in `opposite`."""

    def mean_place(name: str) -> float:
        places = [opposite.index(partner) for own, partner in pairs if own == name]
        return sum(places) / len(places)

    return sorted(_distinct(own for own, _ in pairs), key=mean_place)


@dataclass(frozen=True)
class Chart(Part):
    """A Plotly figure of scatter traces, with its legend in HTML."""

    figure: Figure

    @property
    def data(self) -> Any:
        return json.loads(self.figure.to_json())

    @property
    def keys(self) -> Mapping[int, Key]:
        """By the index of the trace."""
        return {index: _key(trace) for index, trace in enumerate(self.figure.data) if trace.name}


def _key(trace: Any) -> Key:
    name = html.unescape(trace.name.replace("<br>", " "))
    glyph = _GLYPHS[trace.marker.symbol or "circle"] if "markers" in trace.mode else ""
    if "lines" in trace.mode:
        return Key(name, trace.line.color, glyph, trace.line.dash or "solid")
    return Key(name, trace.marker.color, glyph)


@dataclass(frozen=True)
class Table(Part):
    """Rows to search and sort. See table.py."""

    columns: Sequence[Mapping[str, Any]]
    noun: str
    left_out: str = ""
    """What to say if the result has more rows than the page."""
    meanings: Mapping[str, str] = field(default_factory=dict)
    has_search: bool = True

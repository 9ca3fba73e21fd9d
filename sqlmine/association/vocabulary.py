"""Looks up the items that a user names, among the spellings of a catalogue or of saved rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, folded, listed, note, quoted, suggestion

_MOST_TO_SUGGEST_FROM = 200_000


@dataclass(frozen=True)
class Vocabulary:
    engine: Engine
    rows: Relation
    """As `Catalogue.vocabulary`."""
    ignore_case: bool

    def spellings_of(self, names: Sequence[str]) -> list[str]:
        """How each of these items is spelled. An unknown one is an error."""
        found = self._find(names)
        for name, hint in self._unknown(names, found):
            raise Error(f"The item {quoted(name)} never occurs.{hint}")
        return [found[place] for place in range(len(names))]

    def known_spellings_of(self, names: Sequence[str], owner: str) -> list[str]:
        """The same, but an unknown item is skipped, with a note that `owner` never saw it."""
        found = self._find(names)
        for name, hint in self._unknown(names, found):
            note(f"Skipped {quoted(name)}, which {owner} never saw.{hint}")
        return list(found.values())

    def _find(self, names: Sequence[str]) -> dict[int, str]:
        """By each name's place in the list."""
        if not names:
            return {}
        inputs = {"vocabulary": self.rows, "names": names, "ignore_case": self.ignore_case}
        return dict(self.engine.fetch("baskets/find_items", **inputs))

    def _unknown(self, names: Sequence[str], found: dict[int, str]) -> Iterator[tuple[str, str]]:
        """Each name that was not found, and a sentence that offers the nearest ones."""
        if unknown := [name for place, name in enumerate(names) if place not in found]:
            some = self.rows.select("DISTINCT spelling", f"LIMIT {_MOST_TO_SUGGEST_FROM}")
            spellings = [spelling for (spelling,) in self.engine.rows(some.query)]
            for name in unknown:
                _refuse_shared(name, spellings)
                yield name, suggestion(name, spellings)


def _refuse_shared(name: str, spellings: Sequence[str]) -> None:
    """Items that share a name are spelt with their codes, as in `Mug (A1)`."""
    start = folded(f"{name.strip()} (")
    sharers = sorted(each for each in spellings if folded(each).startswith(start))
    if len(sharers) > 1:
        raise Error(f"Several items are called {quoted(name)}. Give one of {listed(sharers)}.")

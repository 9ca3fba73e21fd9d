"""Lets an open model read its saved tables in place, and stay whole if they are removed."""

from typing import Protocol

from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, quoted
from sqlmine.store.saved import Saved


class _Lender(Protocol):
    engine: Engine

    def find(self, name: str) -> Saved | None: ...

    def part(self, saved: Saved, part: str) -> Relation: ...


class Loan:
    def __init__(self, store: _Lender, saved: Saved) -> None:
        self.engine = store.engine
        self.saved = saved
        self._store = store
        self._parts: dict[str, Relation] = {}
        self._is_returned = False

    def has(self, part: str) -> bool:
        return part in self.saved.parts

    def part(self, part: str) -> Relation:
        if not self._is_returned and self._refuse_if_gone not in self.engine.suspects:
            self.engine.suspects.append(self._refuse_if_gone)
        if part not in self._parts:
            self._keep(part, self._store.part(self.saved, part))
        return self._parts[part]

    def take_copies(self) -> None:
        """The store is about to remove the tables."""
        if self._is_returned:
            return
        for part in self.saved.parts:
            self._keep(part, self.engine.store(self.part(part), "part"))
        self._is_returned = True

    def _keep(self, part: str, rows: Relation) -> None:
        self._parts[part] = rows
        self.engine.scratch.keep(self, rows)

    def _refuse_if_gone(self) -> None:
        now = self._store.find(self.saved.name)
        if not self._is_returned and (now is None or now.parts != self.saved.parts):
            raise Error(
                f"{quoted(self.saved.name)} was replaced or dropped by another connection. "
                "Open it again."
            )

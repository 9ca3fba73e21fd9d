"""Scratch tables, and how long they live: until their job ends, or their last reader does."""

import os
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from weakref import WeakKeyDictionary

from sqlmine.engine.relation import Relation
from sqlmine.messages import Error


class Scratch:
    def __init__(self) -> None:
        self._prefix = f"_sqlmine_{os.urandom(3).hex()}"
        self._serial = count()
        self._releases: dict[str, Callable[[str], object]] = {}
        self._readers: WeakKeyDictionary[object, set[str]] = WeakKeyDictionary()

    def name(self, purpose: str) -> str:
        """A name that nothing else has."""
        return f"{self._prefix}_{purpose}_{next(self._serial)}"

    def reserve(self, purpose: str, release: Callable[[str], object]) -> Relation:
        """The name for a table or view that is about to be made, and that `release` removes."""
        name = self.name(purpose)
        self._releases[name] = release
        return Relation(name, False, frozenset([name]))

    def keep(self, reader: object, *relations: Relation) -> None:
        """Let what these relations need outlive its job, for as long as `reader` exists."""
        self._readers.setdefault(reader, set()).update(*(each.needs for each in relations))

    def release(self, name: str) -> None:
        if release := self._releases.pop(name, None):
            # A failed transaction refuses the drop; its rollback removes the table anyway.
            with suppress(Error):
                release(name)

    def release_unread(self) -> None:
        kept: set[str] = set().union(*self._readers.values())
        for name in [name for name in reversed(self._releases) if name not in kept]:
            self.release(name)

    def release_all(self) -> None:
        self._readers.clear()
        self.release_unread()

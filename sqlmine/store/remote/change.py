"""The one way to make, replace and drop tables: build the new ones aside, then swap them in."""

from hashlib import sha256

import sqlalchemy as sa

from sqlmine.messages import Error, folded, quoted
from sqlmine.store.remote.sessions import Session, spare_name


class Change:
    """Until `commit`, nobody sees a difference, whatever happens to this process."""

    def __init__(self, session: Session, subject: str) -> None:
        self.session = session
        place = f"{session.home}.{folded(subject)}"
        self.lock = sha256(place.encode()).hexdigest()[:8]
        self._new: dict[str, sa.Table] = {}
        self._old: list[str] = []
        session.wait_for(self.lock)

    def drop(self, name: str) -> None:
        if reason := self.session.reason_to_keep(name):
            raise Error(f"{quoted(name)} cannot be replaced or dropped: {reason}.")
        self._old.append(name)

    def create(self, table: sa.Table) -> sa.Table:
        """Return an empty table to fill, which will take this one's name."""
        self.session.require_names_fit([table.name, *(column.name for column in table.columns)])
        self._new[table.name] = self._created(table, spare_name(self.lock))
        return self._new[table.name]

    def edit(self, table: sa.Table) -> sa.Table:
        """Return where to edit the rows of one of sqlmine's own tables, which may not exist yet."""
        exists = self.session.has_table(table.name)
        if not self.session.commits_ddl:
            return table if exists else self._created(table, table.name)
        # No transaction can span these edits and the swap, so an edited copy is swapped in too.
        copy = self.create(table)
        if exists:
            self.session.copy_rows(table, copy)
            self._old.append(table.name)
        return copy

    def commit(self, outcome: str) -> None:
        self.session.swap(self._old, self._new, self.lock, outcome)

    def _created(self, table: sa.Table, name: str) -> sa.Table:
        made = table.to_metadata(sa.MetaData(), name=name)
        made.dialect_kwargs.update(self.session.table_options)
        made.create(self.session.connection)
        return made

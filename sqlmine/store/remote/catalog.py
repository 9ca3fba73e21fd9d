"""What another database's names stand for, so that a job's inputs can be traced through views."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from sqlmine.messages import folded
from sqlmine.store.inputs import Catalog, Found, Macro, Name
from sqlmine.store.remote import statements
from sqlmine.store.remote.link import Link
from sqlmine.store.remote.sessions import Session, spelling


class RemoteCatalog(Catalog):
    def __init__(self, link: Link) -> None:
        self._link = link
        self.dialect = link.session_type.dialect

    def look_up(self, name: Name, home: Name) -> list[Found]:
        written, table = (name[-2] if len(name) > 1 else None), name[-1]
        with self._link.transaction() as session:
            # A schema_translate_map applies to a name given as a source, but not to one in SQL.
            schemas = {written, session.translated(written)}
            return [
                found for each in schemas for found in _first_on_path(session, each, table, home)
            ]

    def macros(self) -> Mapping[str, Sequence[Macro]]:
        functions = defaultdict(list)
        with self._link.transaction() as session:
            for name, body in session.functions():
                functions[name.lower()].append(Macro([], body))
        return functions

    def as_query(self, source: object) -> str | None:
        if not isinstance(source, sa.FromClause | sa.SelectBase):
            return None
        with self._link.transaction() as session:
            return session.text_of(statements.selection(statements.as_from(source), None))


def _first_on_path(session: Session, schema: str | None, name: str, home: Name) -> list[Found]:
    """Look in the schema given, or else along the search path."""
    path = [spelling(schema, session.schemas())] if schema else [*home, *session.search_path()]
    for each in filter(None, path):
        if found := _named(session, each, name):
            return found
    return []


def _named(session: Session, schema: str, name: str) -> list[Found]:
    """In any case, since only quotes would tell which is meant."""
    found = []
    for each in session.names(schema):
        if folded(each) == folded(name):
            inspector = session.inspector
            is_view = each in inspector.get_view_names(schema)
            definition = inspector.get_view_definition(each, schema) if is_view else None
            home = (schema,) if session.views_keep_bare_names else ()
            found.append(Found((schema, each), definition, home))
    return found

"""A transaction on another database. Each database's file states only how it differs."""

import sqlalchemy as sa

from sqlmine.store.remote.sessions.base import Access, Session, spare_name, spelling
from sqlmine.store.remote.sessions.mariadb import MariaDB
from sqlmine.store.remote.sessions.postgres import Postgres
from sqlmine.store.remote.sessions.sqlite import Sqlite

__all__ = ["Access", "Session", "session_type", "spare_name", "spelling"]

_BY_DIALECT: dict[str, type[Session]] = {
    "sqlite": Sqlite,
    "postgresql": Postgres,
    "mariadb": MariaDB,
    "mysql": MariaDB,
}


def session_type(dialect: sa.Dialect) -> type[Session]:
    return _BY_DIALECT.get(dialect.name, Session)

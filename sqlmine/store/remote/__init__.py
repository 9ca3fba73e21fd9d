"""Other databases, through SQLAlchemy. They hold the tables; a private DuckDB computes."""

from sqlmine.store.remote.store import RemoteStore

__all__ = ["RemoteStore"]

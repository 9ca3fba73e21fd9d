"""Where the user's tables and sqlmine's saved results live."""

from sqlmine.store.base import FORMAT_VERSION, Contents, Saved, Store
from sqlmine.store.duck import DuckStore

__all__ = ["FORMAT_VERSION", "Contents", "DuckStore", "Saved", "Store"]

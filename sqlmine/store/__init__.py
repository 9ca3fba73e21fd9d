"""Where the user's tables and sqlmine's saved results live."""

from sqlmine.store.base import Store
from sqlmine.store.duck import DuckStore
from sqlmine.store.formats import FORMAT_VERSION
from sqlmine.store.saved import Contents, Saved

__all__ = ["FORMAT_VERSION", "Contents", "DuckStore", "Saved", "Store"]

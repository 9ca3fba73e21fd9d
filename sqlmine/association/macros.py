"""Mining and recommending as DuckDB macros, for clients that run no Python."""

from sqlmine.engine import DuckEngine
from sqlmine.messages import Error
from sqlmine.options.using import RecommendOptions
from sqlmine.store import DuckStore, Store

_NAMES = ("apriori_itemsets", "apriori_rules", "apriori_recommend")


def install(store: Store) -> None:
    if not isinstance(store, DuckStore):
        raise Error("install adds DuckDB macros, so it needs a DuckDB database.")
    store.install(_definitions(store))


def script() -> str:
    store = DuckStore(DuckEngine.open())
    macros = _definitions(store).items()
    statements = [each for macro in macros for each in store.macro_statements(*macro)]
    store.close()
    return "\n".join(f"{statement};\n" for statement in statements)


def _definitions(store: DuckStore) -> dict[str, str]:
    top = RecommendOptions().top
    return {name: store.engine.render(f"macros/{name}", default_top=top) for name in _NAMES}

"""Mining and recommending as DuckDB macros, for clients that run no Python."""

from typing import Any

from sqlmine.association.packing import Bitmaps, Packing
from sqlmine.association.shape import Shape
from sqlmine.association.steps import Terms
from sqlmine.engine import DuckEngine
from sqlmine.messages import Error
from sqlmine.options.mining import ItemsetOptions, RuleOptions
from sqlmine.options.using import RecommendOptions
from sqlmine.store import DuckStore, Store

_MOST_BASKETS, _SUMS, _CHUNK_BITS = 2**31 - 1, 8, 4096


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
    """A macro is written before its data is known, so it is packed for any."""
    engine = store.engine
    least_count = "(SELECT least_count FROM _sqlmine_groups)"
    terms = Terms((least_count,), (), _MOST_BASKETS, salt=0, is_macro=True)
    tiers = range(1, 2 * len(terms.weights), 2)  # every basket is a hit
    mining = {
        "search": terms,
        "packing": Packing(_MOST_BASKETS, _SUMS),
        "bitmaps": Bitmaps(dict.fromkeys(tiers, _MOST_BASKETS), _CHUNK_BITS),
        "with_places": False,
        "has_places": False,
    }
    inputs: dict[str, dict[str, Any]] = {
        "apriori_itemsets": {"shape": Shape.of(engine, ItemsetOptions()), **mining},
        "apriori_rules": {"shape": Shape.of(engine, RuleOptions()), **mining},
        "apriori_recommend": {"default_top": RecommendOptions().top},
    }
    return {name: engine.render(f"macros/{name}", **each) for name, each in inputs.items()}

"""Brings every layout of baskets to one: a line for each basket and item."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from sqlmine import sources
from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, counted, folded, listed, note, quoted
from sqlmine.options.baskets import BasketOptions
from sqlmine.sources import Dataset, Request, features
from sqlmine.sources.dataset import element_type
from sqlmine.store import Store

# A number column with more values than this is cut into ranges.
_FEW_VALUES = 10
_WIDE_LAYOUTS = ("attributes", "onehot")


@dataclass(frozen=True)
class Lines:
    relation: Relation
    """Has the key columns, `item`, and the columns of `extras`."""
    keys: Mapping[str, str]
    """The key columns, and the user's names for them."""
    extras: Mapping[str, str]
    """The same for those of `name`, `weight` and `segment` that were asked for."""

    def __str__(self) -> str:
        return str(self.relation)


def read_lines(store: Store, source: Any, options: BasketOptions, **roles: str | None) -> Lines:
    """`roles` names the source's columns for the extras."""
    engine = store.engine
    extras = {role: column for role, column in roles.items() if column is not None}
    data = sources.read(store, source, _request(options, extras))
    extras = {role: data.column(name) for role, name in extras.items()}
    if options.layout in _WIDE_LAYOUTS:
        keys, items = [], _cells(engine, data, options, extras.values())
    else:
        basket, item = _basket_and_item(options)
        keys, items = list(map(data.column, basket)), _items(engine, data, item, bool(basket))
        _note_missing_keys(engine, data, keys)
    relation = engine.query("baskets/lines", source=data, keys=keys, items=items, extras=extras)
    # Row numbers that stand for baskets must be given once, and only once.
    if data.is_computed or not keys:
        relation = engine.store(relation, "lines")
    names = {f"basket_{number}": key for number, key in enumerate(keys or ["basket"], 1)}
    return Lines(relation, names, extras)


def _request(options: BasketOptions, extras: Mapping[str, str]) -> Request:
    identifiers = [column for role, column in extras.items() if role != "weight"]
    if options.layout in _WIDE_LAYOUTS:
        return features.request(options, list(extras.values()), identifiers)
    basket, item = _basket_and_item(options)
    named = [*options.basket, *filter(None, [options.item])]
    is_open = options.layout is None and not named
    return Request(
        options,
        needed=[*named, *extras.values()],
        takes_others=False,
        verbatim=[*basket, item, *identifiers, *options.categories],
        shape="either" if is_open else "lines" if options.layout == "lines" else "table",
        assumed=[column for column in [*basket, item] if column not in named],
        ask=_ask_for_layout,
    )


def _basket_and_item(options: BasketOptions) -> tuple[list[str], str]:
    """The columns that hold them: those named, or else `basket` and `item`."""
    if options.item is None:
        return list(options.basket or ["basket"]), "item"
    if options.layout == "long" and not options.basket:
        raise Error("--layout long needs --basket as well as --item.")
    if folded(options.item) in map(folded, options.basket):
        raise Error(f"--basket and --item both name {quoted(options.item)}.")
    return list(options.basket), options.item


def _ask_for_layout(columns: Collection[str]) -> Error:
    return Error(
        f"Say how the baskets are laid out. The columns are {listed(columns)}.\n"
        "Add --basket COL --item COL (a row for each item), --item COL (a list of items), "
        "--layout attributes (a row for each case), --layout onehot (a 0/1 column for each item) "
        "or --layout lines (a basket a line, no header)."
    )


def _items(engine: Engine, data: Dataset, item: str, has_key: bool) -> dict[str, str]:
    """An expression for a row's `item`, or for its list of `items`."""
    column = data.column(item)
    if element_type(data.columns[column]):
        return {"items": engine.name(column)}
    if not has_key:
        raise Error(f"Column {quoted(column)} holds no lists, so --basket must name the baskets.")
    return {"item": engine.name(column)}


def _note_missing_keys(engine: Engine, data: Dataset, keys: Collection[str]) -> None:
    missing = " OR ".join(f"{engine.name(key)} IS NULL" for key in keys)
    if keys and (rows := engine.value(f"SELECT count(*) FROM {data} WHERE {missing}")):
        note(f"Left out {counted(rows, 'row')} with no basket in {listed(keys)}.")


def _cells(
    engine: Engine, data: Dataset, options: BasketOptions, reserved: Collection[str]
) -> dict[str, str]:
    """An expression for the items of a row in a wide table."""
    columns = features.describe(engine, data, options, reserved)
    if not columns:
        raise Error("No column is left to make items from. Name one with --feature.")
    if options.layout == "onehot":
        for place, value in engine.fetch("baskets/onehot_strays", source=data, columns=columns):
            raise Error(
                f"Column {quoted(columns[place].name)} holds {quoted(value)}, not 0/1 or "
                "true/false. Leave it out with --exclude-column, or use --layout attributes."
            )
        return {"items": engine.render("baskets/onehot", columns=columns)}
    cuts = {
        column.name: _cuts(engine, data, column, options.bins)
        for column in columns
        if column.is_number
    }
    types = data.columns
    return {"items": engine.render("baskets/attributes", columns=columns, cuts=cuts, types=types)}


def _cuts(
    engine: Engine, data: Dataset, column: features.Feature, bins: int
) -> list[tuple[float, str]]:
    """Where each range after the first starts, and how that value is written."""
    return engine.fetch(
        "baskets/cuts",
        source=data,
        column=column,
        bins=bins,
        few=_FEW_VALUES,
        type=data.columns[column.name],
    )

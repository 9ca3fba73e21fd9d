"""Brings every layout of baskets to one: a line for each basket and item."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlmine import sources
from sqlmine.association import quantities, sequences
from sqlmine.association.lines import Lines
from sqlmine.engine import Engine
from sqlmine.messages import Error, counted, folded, listed, note, quoted
from sqlmine.options.baskets import BasketOptions, LineOptions
from sqlmine.sources import Dataset, Request, features
from sqlmine.sources.dataset import element_type, is_text
from sqlmine.store import Store

__all__ = ["Lines", "read_lines"]

# A number column with more values than this is cut into ranges.
_FEW_VALUES = 10
_WIDE_LAYOUTS = ("attributes", "onehot")
_IDENTIFYING_ROLES = ("name", "segment", "customer")


def read_lines(store: Store, source: Any, options: BasketOptions, **roles: str | None) -> Lines:
    """A source's lines as mining sees them. `LineOptions` or `roles` name the extra columns."""
    engine = store.engine
    named = {role: name for role, name in (_roles(options) | roles).items() if name is not None}
    data = sources.read(store, source, _request(options, named))
    extras = {role: data.column(name) for role, name in named.items()}
    if options.layout in _WIDE_LAYOUTS:
        keys, items = [], _cells(engine, data, options, extras.values())
    else:
        basket, item = _basket_and_item(options)
        keys = [data.column(name) for name in basket]
        items = _items(engine, data, item, has_key=bool(keys))
    if "value" in extras and "items" in items:
        raise Error("--value needs a row for each item, and this source holds lists of items.")
    if keys and data.is_computed:
        # The user's SQL may be slow, or give other rows each time, so it runs once.
        needed = data.relation.select(", ".join(map(engine.name, data.columns)))
        data = replace(data, relation=engine.store(needed, "source"))

    expressions = _expressions(engine, data, extras, options)
    context = {"source": data, "keys": keys, "extras": expressions}
    _check_gaps(engine, context, keys, extras)
    relation = engine.query("baskets/lines", items=items, **context)
    if not keys:
        # Row numbers that stand for baskets must be given once, and only once.
        relation = engine.store(relation, "lines")
    names = {f"basket_{number}": key for number, key in enumerate(keys or ["basket"], 1)}
    lines = Lines(relation, names, extras)
    if isinstance(options, LineOptions) and options.customer is not None:
        return sequences.paired(engine, lines, options)
    return lines


def _roles(options: BasketOptions) -> dict[str, str | None]:
    if not isinstance(options, LineOptions):
        return {}
    return {
        "name": options.item_name,
        "weight": options.basket_weight,
        "segment": options.by,
        "value": options.value,
        "customer": options.customer,
        "time": options.time,
    }


def _expressions(
    engine: Engine, data: Dataset, extras: Mapping[str, str], options: BasketOptions
) -> dict[str, str]:
    """The SQL for each extra, over the source's columns."""
    expressions = {role: engine.name(column) for role, column in extras.items()}
    if "value" in extras:
        expressions["value"] = quantities.money(engine, data, extras["value"], options)
    if "customer" in extras and is_text(data.columns[extras["customer"]]):
        expressions["customer"] = f"nullif(trim({expressions['customer']}::STRING), '')"
    if isinstance(options, LineOptions) and "time" in extras:
        expressions["time"] = quantities.moment(engine, data, extras["time"], options)
    return expressions


def _check_gaps(
    engine: Engine, context: Mapping[str, Any], keys: Sequence[str], extras: Mapping[str, str]
) -> None:
    if not (keys or "customer" in extras):
        return
    [(no_basket, no_customer, no_value, infinite)] = engine.fetch("baskets/gaps", **context)
    if infinite is not None:
        raise quantities.not_money(extras["value"], infinite)
    if no_basket:
        note(f"Left out {counted(no_basket, 'row')} with no basket in {listed(keys)}.")
    if no_customer:
        column = quoted(extras["customer"])
        note(f"Left out {counted(no_customer, 'row')} with no customer in {column}.")
    if no_value:
        note(f"Counted {counted(no_value, 'row')} with no value in {quoted(extras['value'])} as 0.")


def _request(options: BasketOptions, extras: Mapping[str, str]) -> Request:
    identifiers = [column for role, column in extras.items() if role in _IDENTIFYING_ROLES]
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

"""Brings every layout of baskets to one: a line for each basket and item."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from sqlmine import sources
from sqlmine.association import quantities, row_items, sequences
from sqlmine.association.lines import Lines
from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, counted, folded, listed, note, quoted
from sqlmine.options.baskets import BasketOptions, LineOptions
from sqlmine.sources import Dataset, Request, advice, arff, features
from sqlmine.sources.dataset import is_text
from sqlmine.sources.decoding import STANDARD_INPUT, suffix_of
from sqlmine.sources.request import NoLayoutError
from sqlmine.sources.stops import Choice, MisusedError, UnsettledError
from sqlmine.store import Store

__all__ = ["Lines", "default_layout", "read_lines"]

# In these, an item is named after its column.
_COLUMN_LAYOUTS = ("attributes", "onehot")
_IDENTIFYING_ROLES = ("name", "segment", "customer")
_FILL_DOWN = (
    " If they belong to the basket above, fill its id down: in Excel, select the column's blank "
    "cells with Go To Special, then press =, the up arrow and Ctrl+Enter."
)


def read_lines(
    store: Store, source: Any, options: BasketOptions, vocabulary: Relation | None = None
) -> Lines:
    """A source's lines as mining sees them. `LineOptions` name the extra columns.

    A `vocabulary` of items that are already known settles whether a cell is one item.
    """
    engine = store.engine
    options = _with_default_layout(options, source)
    named = {role: name for role, name in _roles(options).items() if name is not None}
    data = _read(store, source, options, named)
    extras = {role: data.column(name) for role, name in named.items()}
    if data.is_computed and options.layout not in _COLUMN_LAYOUTS:
        # The user's SQL may be slow, or give other rows each time, so it runs once.
        needed = data.relation.select(", ".join(map(engine.name, data.columns)))
        data = replace(data, relation=engine.store(needed, "source"))

    if options.layout in _COLUMN_LAYOUTS:
        keys, items = [], row_items.by_column(engine, data, options, extras.values(), vocabulary)
    elif options.layout == "wide":
        keys = [data.column(name) for name in options.basket]
        items = row_items.across(engine, data, options, [*keys, *extras.values()])
    else:
        basket, item = _basket_and_item(options)
        keys, column = [data.column(name) for name in basket], data.column(item)
        is_one_item = "name" in extras or "value" in extras
        try:
            items = row_items.in_column(
                engine, data, options, column, keys, vocabulary, is_one_item
            )
        except UnsettledError as stop:
            raise stop if keys else _no_baskets(store, source, options, column, stop) from None
    for role, flag in {"value": "--value", "name": "--item-name"}.items():
        if role in extras and items.are_lists:
            raise Error(f"{flag} needs a row for each item, and this source holds lists of items.")

    expressions = _expressions(engine, data, extras, options)
    context = {"source": data, "keys": keys, "extras": expressions}
    _check_gaps(engine, context, keys, extras)
    relation = engine.query("baskets/lines", items=items.expressions, **context)
    if items.cells or not keys:
        # Row numbers that stand for baskets must be given once, and only once.
        relation = engine.store(relation, "lines")
    if items.cells and items.cells.with_quotes:
        relation = engine.store(items.cells.unquoted(relation), "unquoted")
    names = {f"basket_{number}": key for number, key in enumerate(keys or ["basket"], 1)}
    has_made_up_keys = not keys or (data.is_lines and keys == ["basket"])
    lines = Lines(relation, names, extras, has_made_up_keys=has_made_up_keys)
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
        hint = _FILL_DOWN if context["source"].is_from_file else ""
        note(f"Left out {counted(no_basket, 'row')} with no basket in {listed(keys)}.{hint}")
    if no_customer:
        column = quoted(extras["customer"])
        note(f"Left out {counted(no_customer, 'row')} with no customer in {column}.")
    if no_value:
        note(f"Counted {counted(no_value, 'row')} with no value in {quoted(extras['value'])} as 0.")


def _read(store: Store, source: Any, options: BasketOptions, extras: Mapping[str, str]) -> Dataset:
    try:
        return sources.read(store, source, _request(options, extras))
    except NoLayoutError:
        raise advice.for_table(_sample(store, source, options)) from None


def _request(options: BasketOptions, extras: Mapping[str, str]) -> Request:
    identifiers = [column for role, column in extras.items() if role in _IDENTIFYING_ROLES]
    if options.layout in _COLUMN_LAYOUTS:
        return features.request(options, list(extras.values()), identifiers)
    named = [*options.basket, *options.item_columns]
    if options.layout == "wide":
        return Request(
            options,
            needed=[*named, *extras.values()],
            takes_others=not options.item,
            excluded=options.exclude_columns,
            verbatim="all",
            shape="wide",
        )
    basket, item = _basket_and_item(options)
    is_open = options.layout is None and not named
    return Request(
        options,
        needed=[*named, *extras.values()],
        takes_others=False,
        verbatim=[*basket, item, *identifiers, *options.categories],
        shape="either" if is_open else "lines" if options.layout == "lines" else "table",
        assumed=[column for column in [*basket, item] if column not in named],
    )


def _basket_and_item(options: BasketOptions) -> tuple[list[str], str]:
    """The columns that hold them: those named, or else `basket` and `item`."""
    if options.item is None:
        return list(options.basket or ["basket"]), "item"
    item, *others = options.item_columns
    if others:
        raise MisusedError(
            "--item takes one value, except with --layout wide.",
            [Choice("each row has its items in these columns", {"layout": "wide"})],
        )
    if options.layout == "long" and not options.basket:
        raise Error("--layout long needs --basket as well as --item.")
    if folded(item) in map(folded, options.basket):
        raise Error(f"--basket and --item both name {quoted(item)}.")
    return list(options.basket), item


def _sample(store: Store, source: Any, options: BasketOptions) -> advice.Sample:
    """Every column's first values, read once more for the sake of a message."""
    data = sources.read(store, source, Request(options, verbatim="all"))
    return advice.Sample.of(store.engine, data, list(data.columns))


def _with_default_layout(options: BasketOptions, source: Any) -> BasketOptions:
    layout = default_layout(options.given(), source)
    return options if layout == options.layout else replace(options, layout=layout)


def default_layout(options: Mapping[str, Any], source: Any) -> str | None:
    """The layout that was given, or else the one that a file's name implies."""
    is_arff = isinstance(source, str | PathLike) and suffix_of(Path(source)) == arff.SUFFIX
    is_open = not any(map(options.get, ["layout", "basket", "item"]))
    return "attributes" if is_arff and is_open else options.get("layout")


def _no_baskets(
    store: Store, source: Any, options: BasketOptions, item: str, stop: UnsettledError
) -> Error:
    """Cells that list nothing are likely one item each, so the columns for --basket are offered."""
    is_spent = isinstance(source, str | PathLike) and Path(source) == STANDARD_INPUT
    long = [] if is_spent else advice.long_choices(_sample(store, source, options), item)
    return UnsettledError(stop.problem, [*long, *stop.choices])

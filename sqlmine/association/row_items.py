"""The item or the items of one row of a source, as SQL, for each layout."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, folded, listed, note, quoted
from sqlmine.options.baskets import BasketOptions
from sqlmine.sources import Dataset, advice, features
from sqlmine.sources.cells import SEPARATORS, WHOLE, Cells, split_at
from sqlmine.sources.dataset import element_type, is_text, is_whole
from sqlmine.sources.stops import Choice, UnsettledError

# A number column with more values than this is cut into ranges.
_FEW_VALUES = 10
_SAMPLE_ROWS = 2048


@dataclass(frozen=True)
class Items:
    sql: str
    are_lists: bool = True
    cells: Cells | None = None
    """The text that the lists were split from."""

    @property
    def expressions(self) -> dict[str, str]:
        """As sql/baskets/lines.sql takes them."""
        return {"items" if self.are_lists else "item": self.sql}


def in_column(
    engine: Engine,
    data: Dataset,
    options: BasketOptions,
    column: str,
    keys: Sequence[str],
    vocabulary: Relation | None,
    is_one_item: bool,
) -> Items:
    """One item, a list, or text that lists them. `is_one_item` says that other options imply so."""
    kind = data.columns[column]
    if element_type(kind):
        return Items(engine.name(column))
    whole = Items(engine.name(column), are_lists=False)
    if data.is_lines or options.split == "none":
        return whole
    if options.item_separator:
        cells = Cells.of(engine, data, column)
        return Items(cells.items(options.item_separator), cells=cells)
    is_long = is_one_item or options.layout == "long" or not is_text(kind)
    if keys and (is_long or not _are_single_rows_of_lists(engine, data, keys, column)):
        return whole

    cells = Cells.of(engine, data, column)
    try:
        separator = cells.separator(_known_items(engine, vocabulary))
    except UnsettledError as stop:
        raise UnsettledError(stop.problem, [*stop.choices, *([WHOLE] if keys else [])]) from None
    if separator is not None:
        lists = "as lists" if cells.are_bracketed else f"at {SEPARATORS[separator]}"
        note(f"Split the cells of {quoted(column)} {lists}. To keep them whole, add --split none.")
        return Items(cells.items(separator), cells=cells)
    if keys or vocabulary is not None:
        return whole
    raise UnsettledError(
        f"Column {quoted(column)} holds no lists, so --basket must name the baskets.",
        list(map(split_at, cells.loose_marks)),
    )


def _are_single_rows_of_lists(
    engine: Engine, data: Dataset, keys: Sequence[str], column: str
) -> bool:
    """The first rows rule this out for nearly every source with a row for each item."""
    for rows in (data.relation.select("*", f"LIMIT {_SAMPLE_ROWS}"), data.relation):
        [(longest, lists, total)] = engine.fetch(
            "baskets/repeats", source=rows, keys=keys, item=column
        )
        if not lists:
            return False
        if longest > 1:
            if 2 * lists > total:
                note(f"Took each cell of {quoted(column)} for one item. If not, add --split CHAR.")
            return False
    return True


def _known_items(engine: Engine, vocabulary: Relation | None) -> list[str] | None:
    if vocabulary is None:
        return None
    return [spelling for (spelling,) in engine.rows(vocabulary.select("spelling").query)]


def across(
    engine: Engine, data: Dataset, options: BasketOptions, reserved: Collection[str]
) -> Items:
    """Each cell is an item."""
    excluded = [
        name for name in data.columns if name in reserved or _is_in(name, options.exclude_columns)
    ]
    columns = {name: kind for name, kind in data.columns.items() if name not in excluded}
    if not columns:
        raise Error("No column is left to take items from. Name one with --item.")
    for name, kind in columns.items():
        if element_type(kind) or kind.startswith(("STRUCT", "MAP")):
            raise Error(f"Column {quoted(name)} is a {kind}. Leave it out with --exclude-column.")
    if not options.item and (others := advice.Sample.of(engine, data, list(columns)).non_items()):
        raise UnsettledError(
            f"The values of {listed(others)} do not look like items.",
            [
                Choice("they are not", {"exclude_columns": [*options.exclude_columns, *others]}),
                Choice("they are", {"item": list(columns)}),
            ],
        )
    names = list(columns)
    found = engine.fetch("baskets/padding", source=data, first=names[0], last=names[-1])
    if padding := sorted(word for (word,) in found):
        note(f"Took {listed(padding)} for an empty cell.")
    are_whole = all(map(is_whole, columns.values()))
    return Items(
        engine.render("baskets/wide", columns=columns, are_whole=are_whole, padding=padding)
    )


def _is_in(name: str, names: Collection[str]) -> bool:
    return folded(name) in map(folded, names)


def by_column(
    engine: Engine,
    data: Dataset,
    options: BasketOptions,
    reserved: Collection[str],
    vocabulary: Relation | None,
) -> Items:
    """Items are named after their columns: as one-hot, or as column=value."""
    columns = features.describe(engine, data, options, reserved)
    if columns and options.layout == "onehot":
        are_chosen = bool(options.features) or vocabulary is not None
        columns = _flags(engine, data, options, columns, are_chosen)
    if not columns:
        raise Error("No column is left to make items from. Name one with --feature.")
    if options.layout == "onehot":
        return Items(engine.render("baskets/onehot", columns=columns))
    cuts = {
        column.name: _cuts(engine, data, column, options.bins)
        for column in columns
        if column.is_number
    }
    return Items(
        engine.render("baskets/attributes", columns=columns, cuts=cuts, types=data.columns)
    )


def _flags(
    engine: Engine,
    data: Dataset,
    options: BasketOptions,
    columns: list[features.Feature],
    are_chosen: bool,
) -> list[features.Feature]:
    """The columns that say whether a basket has an item. Those of dates and periods cannot."""
    found: dict[str, dict[str, str]] = {"stray": {}, "span": {}, "always": {}}
    for place, objection in engine.fetch("baskets/onehot_strays", source=data, columns=columns):
        kind, _, value = objection.partition(":")
        found[kind][columns[place].name] = value
    is_time = ("DATE", "TIME")
    spans = [
        c.name
        for c in columns
        if c.name in found["span"] or data.columns[c.name].startswith(is_time)
    ]
    flags = [column for column in columns if column.name not in spans]
    always = [name for name in found["always"] if name not in spans and not are_chosen]
    others = [*found["stray"], *always]
    excluded = [*options.exclude_columns, *others]
    leave_out = [Choice(f"{listed(others)} can be left out", {"exclude_columns": excluded})]
    for name, value in found["stray"].items():
        raise UnsettledError(
            f"Column {quoted(name)} holds {quoted(value)}, not 0/1, true/false or a quantity.",
            [
                *(leave_out if len(others) < len(flags) else []),
                Choice("each value is to be an item, as column=value", {"layout": "attributes"}),
            ],
        )
    if 0 < len(always) < len(flags):
        raise UnsettledError(
            f"Every row has a number above 0 in {listed(always)}, as for an id or a total.",
            [*leave_out, Choice("these are quantities", {"features": [c.name for c in flags]})],
        )
    if spans:
        note(f"Left out {listed(spans)}: dates, periods and ranges are not quantities.")
    return flags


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

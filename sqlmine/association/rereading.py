"""Reads other baskets as the rules' own were read, and puts their items in the rules' words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from sqlmine.association.layouts import default_layout, read_lines
from sqlmine.association.lines import Lines
from sqlmine.association.ruleset import RuleSet
from sqlmine.engine import Engine, Relation, Table
from sqlmine.messages import Error, counted, folded, listed, note, quoted
from sqlmine.options.baskets import BasketOptions, LineOptions
from sqlmine.options.reading import ReadOptions
from sqlmine.sources import files, paths
from sqlmine.sources.dataset import NoColumnError
from sqlmine.sources.decoding import STANDARD_INPUT, suffix_of
from sqlmine.store import Store

# Conditions and sheets pick the rows of one source, so they never carry over to another.
_DIALECT = ReadOptions.specs().keys() - {"where", "sheet", "skip_footer"}
_LAYOUT = BasketOptions.specs().keys() - ReadOptions.specs().keys()
_RANGE = re.compile(r"(?P<column>.+)=[\[(](?P<low>-inf|-?\d[^,]*), (?P<high>inf|-?\d[^,]*)\)")
_UNKNOWN_SHOWN = 3

SEQUENCE_OPTIONS = ("customer", "time", "within")


@dataclass(frozen=True)
class Reread:
    lines: Relation
    """The source's lines, with `name` (one text for an item's spellings) and `label`."""
    source: Lines
    has_known_items: bool

    def require_known_items(self, rules: RuleSet) -> None:
        if not self.has_known_items:
            raise Error(
                f"The source has none of the items of {rules.title}. "
                "Check --item and --layout, and any --where."
            )


def reread(
    store: Store, rules: RuleSet, source: Any, given: Mapping[str, Any], *roles: str
) -> Reread:
    """`roles` are the options of mining, such as "by", that this job keeps unless `given`."""
    engine = store.engine
    engine.progress("Reading baskets")
    told = {role: rules.options.get(role) for role in roles} | dict(given)
    saved = _saved_layout(store, rules, source, given)
    are_attributes = _mined_layout(rules) == (saved | told).get("layout") == "attributes"
    ranges = []
    if are_attributes:
        cells = [cell for (cell,) in engine.rows(rules.vocabulary.select("spelling").query)]
        ranges = _ranges(cells)
        told |= _attribute_columns(cells, ranges, saved, told)
    lines = _read(store, source, saved, told, rules.vocabulary)
    spellings = engine.create(
        "recommend/spellings",
        lines=lines,
        vocabulary=rules.vocabulary,
        ignore_case=rules.options["ignore_case"],
        has_codes=rules.has_codes,
        ranges=_as_rows(engine, ranges) if ranges else None,
    )
    unknown = _unknown_items(engine, spellings)
    if are_attributes:
        _refuse_new_ranges(unknown)
    has_known_items = bool(engine.value(f"SELECT count(label) FROM {spellings}"))
    if unknown:
        items = f"{counted(len(unknown), 'item')} that {rules.title} never saw"
        note(f"Skipped {items}: {listed(unknown, _UNKNOWN_SHOWN)}.")
    labelled = engine.query("recommend/labelled", lines=lines, spellings=spellings)
    return Reread(labelled, lines, has_known_items)


def _mined_layout(rules: RuleSet) -> str | None:
    return default_layout(rules.options, rules.source and rules.source.text)


def _saved_layout(
    store: Store, rules: RuleSet, source: Any, given: Mapping[str, Any]
) -> dict[str, Any]:
    """The saved options that can apply to this source."""
    layout = _mined_layout(rules)
    suffix = _suffix(store, source)
    is_another_layout = layout is not None and given.get("layout", layout) != layout
    is_laid_out_by_hand = "layout" in given and layout is None
    names_columns = bool(given.keys() & {"basket", "item"})
    if is_another_layout or is_laid_out_by_hand or isinstance(source, list | tuple):
        return {}
    if layout in ("lines", "attributes", "onehot") and names_columns:
        return {}
    if layout == "wide" and "item" in given and "layout" not in given:
        return {}
    if layout == "lines" and suffix is None:
        return {}
    origin = rules.source
    is_file = origin is not None and origin.kind == "file"
    is_like_file = is_file and suffix == suffix_of(Path(str(origin)))
    kept = _LAYOUT | _DIALECT if is_like_file else _LAYOUT
    saved = {name: value for name, value in rules.options.items() if name in kept}
    return saved | {"layout": layout}


def _suffix(store: Store, source: Any) -> str | None:
    """That of a source's files; None if it is not files."""
    if not isinstance(source, str | PathLike) or store.engine.reads_path(str(source)):
        return None
    found = paths.find(source, store, files.FORMATS)
    return suffix_of(found.paths[0]) if found else None


def _read(
    store: Store, source: Any, saved: dict[str, Any], told: dict[str, Any], vocabulary: Relation
) -> Lines:
    """A source that lacks the saved columns may still have a layout that needs no options."""
    try:
        return read_lines(store, source, LineOptions.of(saved | told), vocabulary)
    except NoColumnError as error:
        is_spent = isinstance(source, str | PathLike) and Path(source) == STANDARD_INPUT
        if is_spent:
            raise
        try:
            return read_lines(store, source, LineOptions.of(told), vocabulary)
        except Error:
            raise error from None


def _attribute_columns(
    cells: list[str], ranges: list[re.Match[str]], saved: dict[str, Any], told: dict[str, Any]
) -> dict[str, list[str]]:
    """Just the columns that were mined. Those that were cut are read uncut, for the old ranges."""
    mined = saved.get("features") or {cell.partition("=")[0] for cell in cells if "=" in cell}
    dropped = set(map(folded, told.get("exclude_columns", ())))
    uncut = [cut["column"] for cut in ranges]
    uncut += [*saved.get("categories", ()), *told.get("categories", ())]
    return {
        "features": [column for column in sorted(mined) if folded(column) not in dropped],
        "categories": [column for column in uncut if folded(column) not in dropped],
        "exclude_columns": [],
    }


def _ranges(cells: list[str]) -> list[re.Match[str]]:
    cuts = [cut for cell in set(cells) if (cut := _RANGE.fullmatch(cell))]
    # A category may be spelt like a range, but a column that was cut starts at -inf.
    columns = {cut["column"] for cut in cuts if cut["low"] == "-inf"}
    return [cut for cut in cuts if cut["column"] in columns]


def _as_rows(engine: Engine, ranges: list[re.Match[str]]) -> Relation:
    rows = [(cut[0], f"{cut['column']}=", cut["low"], cut["high"]) for cut in ranges]
    columns = dict.fromkeys(["spelling", "prefix", "low", "high"], "STRING")
    return engine.query("export/values", columns=columns, rows=rows)


def _unknown_items(engine: Engine, spellings: Table) -> list[str]:
    unknown = spellings.select("DISTINCT name", "WHERE label IS NULL ORDER BY name")
    return [name for (name,) in engine.rows(unknown.query)]


def _refuse_new_ranges(unknown: list[str]) -> None:
    for cut in filter(None, map(_RANGE.fullmatch, unknown)):
        raise Error(
            f"Column {quoted(cut['column'])} has many values here, but was not cut into ranges "
            "for the rules. Keep its values with --category, or drop it with --exclude-column."
        )

"""Numbers the baskets and counts them: all that mining needs before a threshold is known."""

from dataclasses import dataclass
from typing import Any

from sqlmine.association.catalogue import Catalogue, find_items
from sqlmine.association.layouts import Lines, read_lines
from sqlmine.engine import Engine, Relation, Table
from sqlmine.messages import Error, listed, quoted
from sqlmine.options.mining import MiningOptions
from sqlmine.sources.dataset import is_whole
from sqlmine.store import Store

_ITEM_OPTIONS = ("containing", "antecedent", "consequent", "exclude_items")
_HEAVIEST = 10**12


@dataclass(frozen=True)
class Group:
    total: int
    """N: the baskets, by weight."""
    slots: int
    pairs: float
    """Pairs of lines within a basket."""
    longest: int


@dataclass(frozen=True)
class Baskets:
    """Baskets as bits to be.

    A slot is one bit of a bitmap. Slots fall into blocks, and no bitmap spans two:
      grp     the group of `--by`;
      weight  a power of two: a basket of weight 5 has a slot of weight 1 and one of weight 4;
      focus   whether the basket has the items that every result must have. Only such baskets,
              the hits, make an itemset frequent; the others still count for confidence.
    """

    catalogue: Catalogue
    lines: Relation
    """Has `item`, `slot` and the blocks."""
    quick_lines: Relation
    """The same, but with slots that may be far apart."""
    blocks: list[str]
    """Those in use."""
    tally: Relation
    """grp, item, label, hits: the items to mine; a repeated line makes `hits` too high."""
    group_table: Table
    """grp, segment, total."""
    groups: list[Group]
    named: dict[str, list[str]]
    """For each option that names items, their spellings."""
    by: str | None

    @classmethod
    def read(cls, store: Store, source: Any, options: MiningOptions) -> "Baskets":
        engine = store.engine
        lines = read_lines(store, source, options)
        catalogue = Catalogue.of(store, lines, options)
        named = _named_items(engine, catalogue, options)
        in_use = {
            "grp": options.by,
            "weight": options.basket_weight,
            "focus": named["containing"] or named["antecedent"] or named["consequent"],
        }
        blocks = [block for block, used in in_use.items() if used]
        context = {"catalogue": catalogue, "keys": list(lines.keys), "blocks": blocks}

        baskets = engine.create("baskets/baskets", named=named, **context)
        powers = _weight_powers(engine, baskets, lines) if options.basket_weight else 0
        group_table = engine.create("baskets/groups", baskets=baskets, **context)
        groups = engine.rows(f"SELECT total, slots, pairs, longest FROM {group_table} ORDER BY grp")
        if not groups or not groups[0][0]:
            reason = "meets --where" if options.where else "has a basket"
            raise Error(f"There is nothing to mine: no row of the source {reason}.")
        slots = baskets
        if blocks:
            slots = engine.create(
                "baskets/slots", baskets=baskets, groups=group_table, powers=powers, **context
            )
        slotted = engine.query("baskets/slotted", slots=slots, **context)
        first_key, *other_keys = map(engine.columns(lines.relation).get, lines.keys)
        key_is_slot = is_whole(first_key or "") and not other_keys and not blocks
        quick = catalogue.lines.select("item, basket_1 AS slot") if key_is_slot else slotted

        tally = engine.query("baskets/tally", lines=slotted, named=named, **context)
        return cls(
            catalogue,
            slotted,
            quick,
            blocks,
            engine.store(tally, "tally") if blocks else tally,
            group_table,
            [Group(*group) for group in groups],
            named,
            lines.extras.get("segment"),
        )


def _named_items(
    engine: Engine, catalogue: Catalogue, options: MiningOptions
) -> dict[str, list[str]]:
    named = {
        name: find_items(
            engine,
            catalogue.vocabulary,
            getattr(options, name, ()),
            ignore_case=options.ignore_case,
        )
        for name in _ITEM_OPTIONS
    }
    for name in _ITEM_OPTIONS[:-1]:
        if both := set(named[name]) & set(named["exclude_items"]):
            raise Error(f"{listed(sorted(both))} is named by both --{name} and --exclude-item.")
    sides = {*named["antecedent"], *named["consequent"]}
    if named["antecedent"] and named["consequent"] and not sides >= set(named["containing"]):
        raise Error("--containing names an item that neither --antecedent nor --consequent allows.")
    return named


def _weight_powers(engine: Engine, baskets: Table, lines: Lines) -> int:
    """How many binary digits the weights have, once they are known to be sound."""
    for *key, lowest, highest, has_gap in engine.fetch(
        "baskets/bad_weight", baskets=baskets, keys=list(lines.keys), heaviest=_HEAVIEST
    ):
        place = f"--basket-weight {quoted(lines.extras['weight'])} of basket {listed(key)}"
        if has_gap:
            raise Error(f"{place} is missing, or is not a number.")
        if lowest != highest:
            raise Error(f"{place} varies, from {lowest:g} to {highest:g}. A basket has one weight.")
        raise Error(f"{place} is {lowest:g}. A weight is a whole number, from 0 to {_HEAVIEST:,}.")
    return int(engine.value(f"SELECT coalesce(max(weight), 0) FROM {baskets}")).bit_length()

"""Counts the baskets: all that mining needs before a threshold is known."""

from dataclasses import dataclass
from typing import Any

from sqlmine.association.catalogue import Catalogue
from sqlmine.association.layouts import read_lines
from sqlmine.association.lines import Lines
from sqlmine.association.vocabulary import Vocabulary
from sqlmine.engine import Engine, Relation, Table
from sqlmine.messages import Error, listed, quoted
from sqlmine.options.mining import CountingOptions
from sqlmine.sources.dataset import is_whole
from sqlmine.store import Store

# The options that name items which a result must have.
_FOCUSING_OPTIONS = ("containing", "antecedent", "consequent")
_HEAVIEST = 10**12


@dataclass(frozen=True)
class Group:
    total: int
    """N: the baskets, by weight."""
    lines: int
    pairs: float
    """Pairs of lines within a basket."""
    longest: int


@dataclass(frozen=True)
class Baskets:
    """The lines to mine.

    A basket has up to three traits, each a column only where an option needs it:
      grp     the group of `--by`;
      weight  how many times it counts;
      focus   whether it has the items that every result must have. Only such baskets, the hits,
              make an itemset frequent; the others still count for confidence.
    """

    catalogue: Catalogue
    lines: Relation
    """item, basket (a whole number), and the traits."""
    traits: tuple[str, ...]
    tally: Relation
    """The items to mine, with `hits`, which a repeated line makes too high."""
    group_table: Table
    """grp, segment, total."""
    groups: list[Group]
    named: dict[str, list[str]]
    """For each option that names items, their spellings."""
    by: str | None
    has_names: bool
    is_sequence: bool
    """Whether a basket holds what was bought now, and what was bought later."""

    @classmethod
    def read(cls, store: Store, source: Any, options: CountingOptions) -> "Baskets":
        engine = store.engine
        engine.progress("Reading baskets")
        lines = read_lines(store, source, options)
        catalogue = Catalogue.of(store, lines, options)
        named = _named_items(engine, catalogue, options)
        in_use = {
            "grp": options.by,
            "weight": options.basket_weight,
            "focus": any(named[name] for name in _FOCUSING_OPTIONS),
        }
        traits = tuple(trait for trait, is_used in in_use.items() if is_used)
        inputs = {"catalogue": catalogue, "keys": list(lines.keys), "traits": traits}

        baskets = engine.query("baskets/baskets", named=named, **inputs)
        needs_numbers = bool(traits) or not _is_numbered(engine, lines)
        if needs_numbers:
            baskets = engine.store(baskets, "baskets")
        if options.basket_weight:
            _check_weights(engine, baskets, lines)
        group_table = engine.create("baskets/groups", baskets=baskets, traits=traits)
        groups = engine.rows(f"SELECT total, lines, pairs, longest FROM {group_table} ORDER BY grp")
        if not groups or not groups[0][0]:
            reason = "meets --where" if options.where else "has a basket"
            if options.basket_weight and engine.value(f"SELECT count(*) FROM {baskets}"):
                reason = "has a weight above 0"
            raise Error(f"There is nothing to mine: no row of the source {reason}.")

        numbered = catalogue.lines.select("item, basket_1 AS basket")
        if needs_numbers:
            numbered = engine.query(
                "baskets/numbered", baskets=baskets, groups=group_table, **inputs
            )
        is_sequence = options.customer is not None
        tally = engine.query(
            "baskets/tally", lines=numbered, named=named, is_sequence=is_sequence, **inputs
        )
        return cls(
            catalogue=catalogue,
            lines=numbered,
            traits=traits,
            tally=engine.store(tally, "tally") if traits else tally,
            group_table=group_table,
            groups=[Group(*group) for group in groups],
            named=named,
            by=lines.extras.get("segment"),
            has_names=options.item_name is not None,
            is_sequence=is_sequence,
        )

    @property
    def largest_total(self) -> int:
        return max(group.total for group in self.groups)

    @property
    def companions(self) -> float:
        """How many other lines a line's basket has, on average."""
        lines = sum(group.lines for group in self.groups)
        return 2 * sum(group.pairs for group in self.groups) / lines


def _is_numbered(engine: Engine, lines: Lines) -> bool:
    """Whether the source's own key can serve as the number of a basket."""
    types = engine.columns(lines.relation)
    return len(lines.keys) == 1 and is_whole(types["basket_1"])


def _named_items(
    engine: Engine, catalogue: Catalogue, options: CountingOptions
) -> dict[str, list[str]]:
    vocabulary = Vocabulary(engine, catalogue.vocabulary, options.ignore_case)
    named = {
        name: vocabulary.spellings_of(getattr(options, name, ()))
        for name in (*_FOCUSING_OPTIONS, "exclude_items")
    }
    for name in _FOCUSING_OPTIONS:
        if both := set(named[name]) & set(named["exclude_items"]):
            raise Error(f"{listed(sorted(both))} is named by both --{name} and --exclude-item.")
    sides = {*named["antecedent"], *named["consequent"]}
    if named["antecedent"] and named["consequent"] and not sides >= set(named["containing"]):
        raise Error("--containing names an item that neither --antecedent nor --consequent allows.")
    return named


def _check_weights(engine: Engine, baskets: Relation, lines: Lines) -> None:
    for *key, lowest, highest, has_gap in engine.fetch(
        "baskets/bad_weight", baskets=baskets, keys=list(lines.keys), heaviest=_HEAVIEST
    ):
        place = f"--basket-weight {quoted(lines.extras['weight'])} of basket {listed(key)}"
        if has_gap:
            raise Error(f"{place} is missing, or is not a number.")
        if lowest != highest:
            raise Error(f"{place} varies, from {lowest:g} to {highest:g}. A basket has one weight.")
        raise Error(f"{place} is {lowest:g}. A weight is a whole number, from 0 to {_HEAVIEST:,}.")

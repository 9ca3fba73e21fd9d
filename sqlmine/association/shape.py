"""The columns that a result shows, and the order of its rows."""

from dataclasses import dataclass, field, replace
from typing import Self

from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, listed, quoted, suggestion
from sqlmine.options.mining import CountingOptions, MiningOptions, RelatedOptions, RuleOptions
from sqlmine.sources.dataset import unused_name

_ITEMSET_COLUMNS = ["items", "size", "count", "support"]
_RULE_COLUMNS = ["antecedent", "consequent", "count"]
RULE_CODES = ["antecedent_code", "consequent_code"]
_COUNTS = ["antecedent_count", "consequent_count", "baskets"]
_PLACES = ["antecedent_place", "consequent_place", "items_place"]
MONEY = ["value", "upside"]


@dataclass(frozen=True)
class Shape:
    is_rules: bool
    columns: list[str]
    by: str | None
    sort: str
    """A measure; or `rank`, for each item's partners in turn."""
    extras: list[str] = field(default_factory=list)
    """Columns that are stored with the rules, and not derived from their counts."""
    is_explored: bool = False
    """Whether a terminal shows only one rule for each set of items."""
    is_sequence: bool = False
    """Whether the consequent is bought later than the antecedent."""

    @classmethod
    def of(
        cls,
        engine: Engine,
        options: MiningOptions,
        by: str | None = None,
        *,
        is_explored: bool = False,
    ) -> Self:
        if not isinstance(options, RuleOptions):
            sort = checked_sort(options.sort or "count", _ITEMSET_COLUMNS[1:])
            codes = ["items_code"] if options.item_name else []
            return cls(False, [*_ITEMSET_COLUMNS, *codes], None, sort)._grouped(engine, by)
        extras = ["p_value"] if options.significant is not None else []
        extras += MONEY if options.value else []
        sort = checked_sort(
            options.sort or "leverage", ["count", *measures(engine, "formulas"), *extras]
        )
        shown = [*_RULE_COLUMNS, *measures(engine, "formulas" if options.measures else "usual")]
        columns = list(dict.fromkeys([*shown, *extras, sort, *_codes(options)]))
        shape = cls(True, columns, None, sort, extras, is_explored, bool(options.customer))
        return shape._grouped(engine, by)

    @classmethod
    def of_related(cls, engine: Engine, options: RelatedOptions, by: str | None) -> Self:
        expected = ["expected"] if options.negative else []
        money = MONEY if options.value else []
        shown = ["antecedent", "consequent", "rank", "count", *expected, *measures(engine, "usual")]
        columns = [*shown, *money, *_codes(options)]
        extras, is_sequence = ["rank", *expected, *money], bool(options.customer)
        return cls(True, columns, None, "rank", extras, is_sequence=is_sequence)._grouped(
            engine, by
        )

    def _grouped(self, engine: Engine, by: str | None) -> Self:
        """The column of the groups comes first, under a name that no view of ours uses."""
        if by is None:
            return self
        further = [*measures(engine, "formulas"), *_COUNTS] if self.is_rules else []
        by = unused_name(by, [*self.columns, *further, *_ITEMSET_COLUMNS, "items_code", *_PLACES])
        return replace(self, columns=[by, *self.columns], by=by)

    @property
    def has_codes(self) -> bool:
        return not {"items_code", *RULE_CODES}.isdisjoint(self.columns)

    def ordered(
        self, engine: Engine, view: Relation, limit: int | None = None, *, has_places: bool = False
    ) -> Relation:
        inputs = {"view": view, "limit": limit, "has_places": has_places}
        return engine.query("rules/ordered", shape=self, **inputs)


def measures(engine: Engine, group: str) -> list[str]:
    """The names of the `usual` measures, or of all `formulas`."""
    return list(engine.macro("rules/_measures", group))


def _codes(options: CountingOptions) -> list[str]:
    return RULE_CODES if options.item_name else []


def checked_sort(sort: str, sortable: list[str]) -> str:
    if sort in sortable:
        return sort
    needed = {"p_value": "--significant"} | dict.fromkeys(MONEY, "--value")
    hint = suggestion(sort, sortable) or f" Choose from {listed(sortable, 30)}."
    if sort in needed and "leverage" in sortable:
        hint = f" It needs {needed[sort]}."
    raise Error(f"Cannot --sort by {quoted(sort)}.{hint}")

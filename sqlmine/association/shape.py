"""The columns that a result shows, and the order of its rows."""

from dataclasses import asdict, dataclass

from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, listed, quoted, suggestion
from sqlmine.options.mining import ItemsetOptions, RuleOptions
from sqlmine.sources.dataset import unused_name

_ITEMSET_COLUMNS = ["items", "size", "count", "support"]


@dataclass(frozen=True)
class Shape:
    """The columns of a result, and its order."""

    is_rules: bool
    columns: list[str]
    by: str | None
    sort: str

    @classmethod
    def of(
        cls, engine: Engine, options: ItemsetOptions | RuleOptions, by: str | None = None
    ) -> "Shape":
        if not isinstance(options, RuleOptions):
            columns, sortable, sort = _ITEMSET_COLUMNS, _ITEMSET_COLUMNS[1:], "count"
        else:
            tested = ["p_value"] if options.significant is not None else []
            sortable, sort = ["count", *measures(engine, "formulas"), *tested], "leverage"
            shown = measures(engine, "formulas" if options.measures else "usual")
            columns = ["antecedent", "consequent", "count", *shown, *tested]
        sort = (options.sort or sort).lower()
        if sort not in sortable:
            hint = suggestion(sort, sortable) or f" Choose from {listed(sortable, 30)}."
            raise Error(f"Cannot --sort by {quoted(sort)}.{hint}")
        columns = columns if sort in columns else [*columns, sort]
        by = by and unused_name(by, [*columns, *sortable, *_ITEMSET_COLUMNS])
        return cls(isinstance(options, RuleOptions), [by, *columns] if by else columns, by, sort)

    def ordered(self, engine: Engine, view: Relation, limit: int | None = None) -> Relation:
        return engine.query("rules/ordered", view=view, limit=limit, **asdict(self))


def measures(engine: Engine, group: str) -> list[str]:
    return list(engine.macro("rules/_measures", group))

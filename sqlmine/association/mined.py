"""The result of mining, as the user holds it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

from sqlmine.association.compare import Comparison, compare
from sqlmine.association.hits import HitRates, evaluate
from sqlmine.association.recommend import recommend
from sqlmine.association.ruleset import RuleSet
from sqlmine.association.shape import Shape
from sqlmine.association.tables import Tables
from sqlmine.display import Preview
from sqlmine.engine import EmbeddedEngine, Relation, job
from sqlmine.handing import needs_examining
from sqlmine.options import keywords
from sqlmine.options.signatures import takes
from sqlmine.options.using import CompareOptions, HitOptions, RecommendOptions
from sqlmine.result import PREVIEW_ROWS, Result
from sqlmine.store import Store

if TYPE_CHECKING:
    import pyarrow
    from plotly.graph_objects import Figure


class Mined(Result):
    """Rules or itemsets."""

    def __init__(
        self,
        store: Store,
        shape: Shape,
        rows: Tables | Relation,
        rule_set: Callable[[], RuleSet],
        *,
        length: int | None = None,
        head: Callable[[int], Relation] | None = None,
    ) -> None:
        self._tables = rows if isinstance(rows, Tables) else None
        ordered = rows.ordered() if isinstance(rows, Tables) else rows
        super().__init__(store.engine, ordered, length=length, head=head)
        self._store, self._shape, self._rule_set = store, shape, rule_set

    @property
    def is_rules(self) -> bool:
        """Whether the rows are rules, and not itemsets."""
        return self._shape.is_rules

    @job
    @takes(RecommendOptions)
    def recommend(
        self, source: Any = None, **options: Unpack[keywords.RecommendKeywords]
    ) -> Result:
        """The best next items for one basket or many.

        >>> rules = db.related([["tea", "jam"], ["tea", "jam"], ["bun"]])
        >>> rules.recommend(have=["tea"], top=1).rows()[0]["item"]
        'jam'
        """
        return recommend(self._store, self._rules(), source, RecommendOptions.of(options))

    @job
    @takes(HitOptions)
    def evaluate(self, source: Any, **options: Unpack[keywords.HitKeywords]) -> HitRates:
        """Hide an item of each basket, and see how often it is recommended."""
        return evaluate(self._store, self._rules(), source, HitOptions.of(options))

    @job
    @takes(CompareOptions)
    def compare(self, source: Any, **options: Unpack[keywords.CompareKeywords]) -> Comparison:
        """Count these rules in other baskets, and test each change in confidence."""
        return compare(self._store, self._rules(), source, CompareOptions.of(options))

    @job
    def plot(self) -> "Figure":
        """A Plotly figure: rules by support and confidence, or the most frequent itemsets.

        Groups each have a colour. Rules that are sorted by money are drawn as bars of it.
        """
        from sqlmine.association.ranking import Ranking
        from sqlmine.pictures.associations import MOST_DOTS, overview

        ranking = Ranking(self.engine, self.content, self._shape, self._groups())
        return overview(ranking.leading(MOST_DOTS))

    @job
    def preview(self, limit: int | None = None) -> Preview:
        """Among explored rules, a → b is often followed by b → a, which says nothing new."""
        if not self._shape.is_explored:
            return super().preview(limit)
        firsts: dict[object, list[object]] = {}
        rows = self.rows()
        for row in rows:
            before, after = (
                frozenset(map(str, row[side])) for side in ("antecedent", "consequent")
            )
            items = (before, after) if self._shape.is_sequence else before | after
            firsts.setdefault((str(row.get(self._shape.by or "")), items), list(row.values()))
        shown = list(firsts.values())[: PREVIEW_ROWS if limit is None else limit]
        remark = ", one rule for each set of items" if len(firsts) < len(rows) else ""
        return Preview(self.columns, shown, len(rows), remark)

    def _arrow(self) -> "pyarrow.Table":
        if self._tables is None or not isinstance(self.engine, EmbeddedEngine):
            return super()._arrow()
        if needs_examining(self.engine, self.content):
            return super()._arrow()
        return self._tables.to_arrow(self.engine)

    def _rules(self) -> RuleSet:
        self.engine.inputs += self.inputs
        return self._rule_set()

    def _groups(self) -> Relation:
        if self._tables is not None:
            return self._tables.groups
        # A result of format 1 comes without its tables, but each row tells its group's size.
        segment = self.engine.name(self._shape.by) if self._shape.by else "NULL"
        return self.content.select(
            f"DISTINCT {segment} AS segment, round(count / support) AS total"
        )

"""Fetches the rules or itemsets that are drawn. This needs the packages for pictures."""

from sqlmine.association.shape import Shape
from sqlmine.engine import Engine, Relation
from sqlmine.pictures.associations import Group, Row, Selection
from sqlmine.pictures.style import DISTINCT_COLOURS
from sqlmine.pictures.wording import name_of
from sqlmine.result import Result


class Ranking:
    """A result's rows, to be taken in the order of any measure."""

    def __init__(self, engine: Engine, view: Relation, shape: Shape, groups: Relation) -> None:
        """`groups` has a segment and a total for each group, if the shape has any."""
        self._engine, self._view, self.shape = engine, view, shape
        self.total: int = engine.value(f"SELECT count(*) FROM {view}")
        self.groups: list[Group] = []
        """All of them, the largest first."""
        self._sizes: Relation | None = None
        if shape.by:
            self._sizes = engine.create("report/groups", groups=groups, view=view, by=shape.by)
            self.groups = [
                Group(row["number"], name_of(row["segment"]), int(row["total"]), row["results"])
                for row in Result(engine, self._sizes.select("*", "ORDER BY number")).rows()
            ]

    @property
    def are_partners(self) -> bool:
        return "rank" in self.shape.extras

    @property
    def are_substitutes(self) -> bool:
        return "expected" in self.shape.extras

    @property
    def measure(self) -> str:
        """The one that the result was sorted by. Ranks cannot be compared across items."""
        return "leverage" if self.shape.sort == "rank" else self.shape.sort

    @property
    def largest_groups(self) -> list[Group]:
        """Of those with results, as many as can each have a colour."""
        return [group for group in self.groups if group.results][:DISTINCT_COLOURS]

    def leading(self, most: int) -> Selection:
        """The best rows, shared out among the largest groups."""
        return self.within(self.largest_groups, most, self.measure)

    def within(self, groups: list[Group], most: int, measure: str) -> Selection:
        """The best row of each of the first groups, then each one's second best, and so on."""
        is_lowest_best = self._is_lowest_best(measure)
        rows = self._rows(most, measure, groups[-1].number if groups else None)
        return Selection(rows, self.total, self.shape.is_rules, is_lowest_best, measure, groups)

    def overall(self, most: int, measure: str) -> Selection:
        """The best rows, whatever their group."""
        return self.within([], most, measure)

    def _is_lowest_best(self, measure: str) -> bool:
        return measure in ("p_value", "rank") or (self.are_substitutes and measure == "leverage")

    def _rows(self, most: int, measure: str, last_group: int | None) -> list[Row]:
        by = self.shape.by
        query = self._engine.query(
            "report/leading",
            view=self._view,
            columns=self._columns(),
            by=by,
            sizes=self._sizes,
            last_group=last_group,
            measure=measure,
            is_lowest_best=self._is_lowest_best(measure),
            is_rules=self.shape.is_rules,
            limit=most,
        )
        rows = Result(self._engine, query).rows()
        if by:
            for row in rows:
                row["group"] = self.groups[row.pop("group_number")]
        return rows

    def _columns(self) -> list[str]:
        wanted = [*self.shape.columns, "antecedent_count"]
        stored = self._engine.columns(self._view)
        return [name for name in wanted if name in stored and name != self.shape.by]

"""Pictures of rules and itemsets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from plotly.graph_objects import Bar, Figure, Scatter

from sqlmine.messages import counted
from sqlmine.pictures.style import (
    colour,
    figure,
    height_for,
    marker,
    named_ticks,
    spread_axis,
    titled,
)
from sqlmine.pictures.wording import figure_of, lines, name_of, tip

MOST_BARS, MOST_DOTS = 15, 2000

_LIFT_COLOURS = {
    "colorscale": "Viridis",
    "reversescale": True,
    "colorbar": {"title": {"text": "lift", "side": "right"}, "thickness": 10, "outlinewidth": 0},
}

Row = dict[str, Any]


class Group(NamedTuple):
    """The baskets with one value of --by."""

    number: int
    """From 0, for the largest."""
    name: str
    baskets: int
    results: int

    @property
    def title(self) -> str:
        return f"{self.name} ({counted(self.baskets, 'basket')})"


@dataclass(frozen=True)
class Selection:
    """The leading rules or itemsets, the best first."""

    rows: list[Row]
    """With --by, each has its `group`."""
    total: int
    is_rules: bool
    is_lowest_best: bool = False
    measure: str = "leverage"
    groups: Sequence[Group] = ()
    """Those that were ranked, each by itself."""

    def first(self, n: int) -> "Selection":
        return replace(self, rows=self.rows[:n])

    def of_group(self, group: Group) -> "Selection":
        rows = [row for row in self.rows if row["group"] == group]
        return replace(self, rows=rows, total=group.results, groups=())

    @property
    def order(self) -> str:
        """Words to follow "with the"."""
        if self.measure == "count":
            return "most baskets"
        return f"{'lowest' if self.is_lowest_best else 'highest'} {self.measure.replace('_', ' ')}"

    @property
    def statement(self) -> str:
        whole = counted(self.total, "rule" if self.is_rules else "itemset")
        if len(self.rows) == self.total:
            return f"All {whole}." if self.total > 1 else f"{whole}."
        where = f" in each of {counted(len(self.groups), 'group')}" if self.groups else ""
        return f"{len(self.rows):,} of the {whole}: those with the {self.order}{where}."


def rule_name(row: Row) -> str:
    return f"{name_of(row['antecedent'])} → {name_of(row['consequent'])}"


def overview(chosen: Selection) -> Figure:
    """For `.plot()`: the picture that suits the result."""
    if not chosen.is_rules:
        chosen = chosen.first(MOST_BARS)
        drawn = _bars(chosen, "support", "share of baskets").update_xaxes(tickformat="~%")
    elif chosen.measure in ("value", "upside"):
        chosen = chosen.first(MOST_BARS)
        drawn = _bars(chosen, chosen.measure, chosen.measure)
    else:
        drawn = scatter(chosen)
    return titled(drawn, chosen.statement)


def _bars(chosen: Selection, measure: str, title: str) -> Figure:
    """A colour for each group."""
    rows = sorted(chosen.rows, key=lambda row: row.get("group", ()))
    names = [lines(rule_name(row) if chosen.is_rules else name_of(row["items"])) for row in rows]

    def series(number: int, group: Group | None) -> Bar:
        placed = {place: row for place, row in enumerate(rows) if row.get("group") == group}
        return Bar(
            x=[row[measure] for row in placed.values()],
            y=list(placed),
            name=group and lines(group.title),
            orientation="h",
            marker_color=colour(number),
            text=[figure_of(measure, row[measure]) for row in placed.values()],
            hovertext=[counted(row["count"], "basket") for row in placed.values()],
            hoverinfo="text",
        )

    traces = [series(n, group) for n, group in enumerate(chosen.groups)] or [series(0, None)]
    drawn = figure(traces, title, height=height_for(names)).update_layout(barmode="overlay")
    return drawn.update_yaxes(named_ticks(names), autorange="reversed")


def scatter(chosen: Selection) -> Figure:
    """Rules by support and confidence, coloured by group or else by lift."""
    if chosen.groups:
        traces = [
            _dots(chosen.of_group(group).rows, marker(number, 7)).update(name=lines(group.title))
            for number, group in enumerate(chosen.groups)
        ]
    else:
        rows = sorted(chosen.rows, key=lambda row: row["lift"])  # so the highest lie on top
        traces = [_dots(rows, _LIFT_COLOURS | {"color": [row["lift"] for row in rows], "size": 8})]
    drawn = figure(traces, "support", "confidence").update_layout(showlegend=bool(chosen.groups))
    drawn.update_xaxes(spread_axis([row["support"] for row in chosen.rows]), tickformat="~%")
    return drawn.update_yaxes(tickformat="~%")


def _dots(rows: Sequence[Row], look: dict[str, Any]) -> Scatter:
    def hover(row: Row) -> str:
        group = row["group"].title if "group" in row else ""
        measures = ("count", "support", "confidence", "lift")
        figures = ", ".join(f"{name} {figure_of(name, row[name])}" for name in measures)
        return tip(rule_name(row), group, figures)

    return Scatter(
        x=[row["support"] for row in rows],
        y=[row["confidence"] for row in rows],
        mode="markers",
        marker=look | {"opacity": 0.85, "line": {"width": 0.5, "color": "#52606d"}},
        hovertext=[*map(hover, rows)],
        hoverinfo="text",
    )

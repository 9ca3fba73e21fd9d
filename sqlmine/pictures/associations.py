"""Pictures of rules and itemsets."""

from dataclasses import dataclass, replace
from typing import Any

import networkx
from plotly.graph_objects import Bar, Figure, Scatter

from sqlmine.messages import counted
from sqlmine.pictures.style import (
    INK,
    LIFT_COLOURS,
    LOG_AXIS,
    colour,
    figure,
    named_ticks,
    plain,
    shown,
)

MOST_BARS = 15

_HUB = -1  # a node of the network that is not drawn
_HUB_PULL = 0.12
_ARROWHEAD = 0.6  # how far along its line

Row = dict[str, Any]


@dataclass(frozen=True)
class Selection:
    """The leading rules or itemsets, whatever their group."""

    rows: list[Row]
    total: int
    is_rules: bool
    are_substitutes: bool = False

    def first(self, n: int) -> "Selection":
        return replace(self, rows=self.rows[:n])

    @property
    def strongest(self) -> str:
        return "lowest leverage" if self.are_substitutes else "highest leverage"

    @property
    def statement(self) -> str:
        noun, order = ("rule", self.strongest) if self.is_rules else ("itemset", "most baskets")
        if len(self.rows) < self.total:
            return f"The {len(self.rows):,} of {counted(self.total, noun)} with the {order}."
        return f"All {self.total:,} {noun}s." if self.total > 1 else f"{counted(self.total, noun)}."

    def group(self, row: Row) -> str:
        """Words to follow a row that was mined with --by. That column comes first."""
        column, value = next(iter(row.items()))
        is_grouped = column != ("antecedent" if self.is_rules else "items")
        return f" ({column}: {shown([value])})" if is_grouped else ""


def overview(chosen: Selection) -> Figure:
    """Rules by support and confidence, or the most frequent itemsets."""
    chosen = chosen if chosen.is_rules else chosen.first(MOST_BARS)
    drawn = scatter(chosen) if chosen.is_rules else bars(chosen)
    return drawn.update_layout(title={"text": chosen.statement, "font": {"size": 13}})


def bars(chosen: Selection) -> Figure:
    names = [shown(row["items"]) + chosen.group(row) for row in chosen.rows]
    supports = Bar(
        x=[row["support"] for row in chosen.rows],
        y=list(range(len(names))),
        orientation="h",
        marker_color=colour(0),
        hovertext=[
            f"{plain(name)}<br>{counted(row['count'], 'basket')}"
            for name, row in zip(names, chosen.rows, strict=True)
        ],
        hoverinfo="text",
    )
    drawn = figure([supports], "share of baskets").update_xaxes(tickformat="~%")
    return drawn.update_yaxes(named_ticks(names), autorange="reversed")


def _rule_dots(chosen: Selection, x: list[float], y: list[float], size: object) -> Scatter:
    def hover(row: Row) -> str:
        sides = " → ".join(plain(shown(row[side])) for side in ("antecedent", "consequent"))
        measures = [f"{m} {shown(row[m], m)}" for m in ("count", "support", "confidence", "lift")]
        return f"<b>{sides}</b>{plain(chosen.group(row))}<br>{', '.join(measures)}"

    lifts = [row["lift"] for row in chosen.rows]
    edge = {"width": 0.5, "color": "#52606d"}
    return Scatter(
        x=x,
        y=y,
        mode="markers",
        marker=LIFT_COLOURS | {"color": lifts, "size": size, "opacity": 0.9, "line": edge},
        hovertext=[*map(hover, chosen.rows)],
        hoverinfo="text",
    )


def scatter(chosen: Selection) -> Figure:
    # The highest lifts come last, and so lie on top.
    chosen = replace(chosen, rows=sorted(chosen.rows, key=lambda row: row["lift"]))
    x, y = ([row[measure] for row in chosen.rows] for measure in ("support", "confidence"))
    drawn = figure([_rule_dots(chosen, x, y, 8)], "support", "confidence")
    spans_a_decade = bool(x) and max(x) > 10 * min(x)
    if spans_a_decade:
        drawn.update_xaxes(LOG_AXIS)
    return drawn.update_xaxes(tickformat="~%").update_yaxes(tickformat="~%")


def network(chosen: Selection) -> Figure:
    """Rules are nodes by number, and items by name."""
    arrows: list[tuple[int | str, int | str]] = []
    for number, row in enumerate(chosen.rows):
        arrows += [(str(item), number) for item in row["antecedent"]]
        arrows += [(number, str(item)) for item in row["consequent"]]
    graph: networkx.Graph[int | str] = networkx.Graph(arrows)
    nodes = list(graph)
    # A weak tie from every node to an unseen hub keeps separate clusters from drifting away.
    graph.add_edges_from(((_HUB, node) for node in nodes), weight=_HUB_PULL)
    place = networkx.spring_layout(graph, k=1.5 / len(nodes) ** 0.5, iterations=400, seed=1)

    x, y = ([float(place[n][axis]) for n in range(len(chosen.rows))] for axis in (0, 1))
    most = max(row["support"] for row in chosen.rows)
    sizes = [8 + 16 * (row["support"] / most) ** 0.5 for row in chosen.rows]
    lines = [_arrow(place[start], place[end]) for start, end in arrows]
    drawn = figure([*lines, _rule_dots(chosen, x, y, sizes)], height=600)
    label = {"showarrow": False, "bgcolor": "white", "bordercolor": INK, "borderpad": 3}
    labels = [
        label | {"x": place[node][0], "y": place[node][1], "text": plain(node, 32)}
        for node in nodes
        if isinstance(node, str)
    ]
    drawn.update_layout(showlegend=False, annotations=labels)
    return drawn.update_xaxes(visible=False).update_yaxes(visible=False)


def _arrow(start: Any, end: Any) -> Scatter:
    """Between two places, each a NumPy pair."""
    head = start + _ARROWHEAD * (end - start)
    x, y = zip(start, head, end, strict=True)
    return Scatter(
        x=x,
        y=y,
        mode="lines+markers",
        line={"color": "#9aa5b1", "width": 1},
        marker={"symbol": "arrow", "angleref": "previous", "size": [0, 12, 0], "opacity": 1},
        hoverinfo="skip",
    )

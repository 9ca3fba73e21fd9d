"""Pictures of rules and itemsets."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import networkx
from plotly.graph_objects import Bar, Figure, Scatter

from sqlmine.association.results import Mined, reopen
from sqlmine.association.shape import Shape
from sqlmine.engine import Engine, Relation
from sqlmine.messages import counted
from sqlmine.report.page import Page, Section, shown
from sqlmine.report.style import INK, LIFT_COLOURS, LOG_AXIS, colour, figure, named_ticks, plain
from sqlmine.result import Result
from sqlmine.store import Saved, Store

_MOST_ROWS, _MOST_LINKED, _MOST_BARS, _MOST_SENTENCES = 2000, 25, 15, 5

Row = dict[str, Any]


@dataclass(frozen=True)
class Selection:
    """The leading rules or itemsets, whatever their group."""

    rows: list[Row]
    total: int
    is_rules: bool
    by: str | None

    @classmethod
    def of(cls, engine: Engine, view: Relation, columns: list[str], is_rules: bool) -> "Selection":
        shape = Shape(is_rules, columns, None, "leverage" if is_rules else "count")
        rows = Result(engine, shape.ordered(engine, view, _MOST_ROWS)).rows()
        total = engine.value(f"SELECT count(*) FROM {view}")
        by = None if columns[0] == ("antecedent" if is_rules else "items") else columns[0]
        return cls(rows, total, is_rules, by)

    def first(self, n: int) -> "Selection":
        return replace(self, rows=self.rows[:n])

    @property
    def statement(self) -> str:
        noun, order = ("rule", "highest leverage") if self.is_rules else ("itemset", "most baskets")
        if len(self.rows) == self.total:
            return (
                f"All {self.total:,} {noun}s."
                if self.total > 1
                else counted(self.total, noun) + "."
            )
        return f"The {len(self.rows):,} of {counted(self.total, noun)} with the {order}."

    def group(self, row: Row) -> str:
        return f" ({self.by}: {shown([row[self.by]])})" if self.by else ""


def page(store: Store, saved: Saved) -> Page:
    engine, result = store.engine, reopen(store, saved)
    chosen = Selection.of(engine, store.view(saved, saved.kind), result.columns, result.is_rules)
    itemsets = store.view(saved, "itemsets")
    columns = list(engine.columns(itemsets))

    def bars(title: str, size: str) -> list[Section]:
        view = itemsets.select("*", f"WHERE size {size}")
        top = Selection.of(engine, view, columns, False).first(_MOST_BARS)
        caption = f"The {len(top.rows)} most frequent of the {top.total:,} stored with this result."
        return [Section(title, caption, _bars(top))] if top.rows else []

    items = bars("Most frequent items", "= 1")
    table = Section(
        saved.kind.capitalize(),
        f"{chosen.statement} Click a heading to sort.",
        rows=chosen.rows,
        is_wide=True,
    )
    if not chosen.rows:
        sections = [Section(f"No {saved.kind}", "Nothing met these settings. Try lower ones.")]
    elif chosen.is_rules:
        sections = [_sentences(chosen), *items, _spread(chosen), _links(chosen), table]
    else:
        sections = [*items, *bars("Most frequent combinations", "> 1"), table]
    facts = {saved.kind: f"{chosen.total:,}", "baskets": f"{saved.settings['baskets']:,}"}
    subject = "Association rules" if chosen.is_rules else "Frequent itemsets"
    return Page(saved.name, subject, facts, saved.settings["options"], sections)


def plot(result: Mined) -> Figure:
    chosen = Selection.of(result.engine, result.content, result.columns, result.is_rules)
    chosen = chosen if chosen.is_rules else chosen.first(_MOST_BARS)
    drawn = _scatter(chosen) if chosen.is_rules else _bars(chosen)
    return drawn.update_layout(title={"text": chosen.statement, "font": {"size": 13}})


def _sentences(chosen: Selection) -> Section:
    def sentence(row: Row) -> str:
        have, get = (
            " and ".join(f"“{shown([item])}”" for item in row[side])
            for side in ("antecedent", "consequent")
        )
        return (
            f"Of the baskets with {have}{chosen.group(row)}, {row['confidence']:.0%} also hold "
            f"{get}: {row['lift']:.2f} times the usual rate, in {counted(row['count'], 'basket')}."
        )

    best: dict[object, Row] = {}
    for row in sorted(
        chosen.rows, key=lambda row: (-round(row["leverage"], 12), -row["confidence"])
    ):
        items = frozenset(map(str, row["antecedent"] + row["consequent"]))
        best.setdefault((chosen.group(row), items), row)
    caption = (
        "The rules with the highest leverage, one for each set of items. "
        "Leverage is the share of baskets beyond what chance would give."
    )
    sentences = [sentence(row) for row in islice(best.values(), _MOST_SENTENCES)]
    return Section("What stands out", caption, sentences=sentences, is_wide=True)


def _spread(chosen: Selection) -> Section:
    caption = f"{chosen.statement} Point at one to read it."
    return Section("Support and confidence", caption, _scatter(chosen))


def _links(chosen: Selection) -> Section:
    best = chosen.first(_MOST_LINKED)
    caption = (
        f"{best.statement} Each circle is a rule, larger with more support. "
        "Arrows lead from its antecedent, through it, to its consequent."
    )
    return Section("How the strongest rules connect", caption, _network(best), is_wide=True)


def _bars(chosen: Selection) -> Figure:
    names = [shown(row["items"]) + chosen.group(row) for row in chosen.rows]
    bars = Bar(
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
    drawn = figure([bars], "share of baskets").update_xaxes(tickformat="~%")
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


def _scatter(chosen: Selection) -> Figure:
    # The highest lifts come last, and so lie on top.
    chosen = replace(chosen, rows=sorted(chosen.rows, key=lambda row: row["lift"]))
    x, y = ([row[measure] for row in chosen.rows] for measure in ("support", "confidence"))
    drawn = figure([_rule_dots(chosen, x, y, 8)], "support", "confidence")
    if x and max(x) > 10 * min(x):
        drawn.update_xaxes(LOG_AXIS)
    return drawn.update_xaxes(tickformat="~%").update_yaxes(tickformat="~%")


def _network(chosen: Selection) -> Figure:
    """Rules are nodes by number, and items by name."""
    arrows: list[tuple[int | str, int | str]] = []
    for number, row in enumerate(chosen.rows):
        arrows += [(str(item), number) for item in row["antecedent"]]
        arrows += [(number, str(item)) for item in row["consequent"]]
    graph: networkx.Graph[int | str] = networkx.Graph(arrows)
    nodes = list(graph)
    # A weak tie from every node to an unseen hub keeps separate clusters from drifting away.
    graph.add_edges_from(((-1, node) for node in nodes), weight=0.12)
    place = networkx.spring_layout(graph, k=1.5 / len(nodes) ** 0.5, iterations=400, seed=1)

    x, y = ([float(place[n][axis]) for n in range(len(chosen.rows))] for axis in (0, 1))
    most = max(row["support"] for row in chosen.rows)
    sizes = [8 + 16 * (row["support"] / most) ** 0.5 for row in chosen.rows]
    lines = [
        Scatter(
            x=[place[start][0], 0.4 * place[start][0] + 0.6 * place[end][0], place[end][0]],
            y=[place[start][1], 0.4 * place[start][1] + 0.6 * place[end][1], place[end][1]],
            mode="lines+markers",
            line={"color": "#9aa5b1", "width": 1},
            marker={"symbol": "arrow", "angleref": "previous", "size": [0, 12, 0], "opacity": 1},
            hoverinfo="skip",
        )
        for start, end in arrows
    ]
    drawn = figure([*lines, _rule_dots(chosen, x, y, sizes)], height=600)
    label = {"showarrow": False, "bgcolor": "white", "bordercolor": INK, "borderpad": 3}
    labels = [
        label | {"x": place[node][0], "y": place[node][1], "text": plain(node, 32)}
        for node in nodes
        if isinstance(node, str)
    ]
    drawn.update_layout(showlegend=False, annotations=labels)
    return drawn.update_xaxes(visible=False).update_yaxes(visible=False)

"""The picture of a comparison: each rule's confidence, then and now."""

from collections.abc import Sequence

from plotly.graph_objects import Figure, Scatter

from sqlmine.messages import counted
from sqlmine.pictures.associations import Row, rule_name
from sqlmine.pictures.style import GREY, colour, figure, height_for, named_ticks, titled
from sqlmine.pictures.wording import figure_of, lines, name_of, tip


def then_and_now(rows: Sequence[Row], total: int, by: str | None) -> Figure:
    """From the first rows of `compare`. A rule whose antecedent is gone has no mark for now."""
    names = [lines(rule_name(row), f"{by}: {name_of(row[by])}" if by else "") for row in rows]
    moves = Scatter(
        x=[end for row in rows for end in (row["confidence"], row["confidence_now"], None)],
        y=[end for place in range(len(rows)) for end in (place, place, None)],
        mode="lines",
        line={"color": GREY, "width": 2},
        showlegend=False,
        hoverinfo="skip",
    )
    marks = [_marks(rows, "then", "", GREY), _marks(rows, "now", "_now", colour(0))]
    drawn = figure([moves, *marks], "confidence", height=height_for(names))
    drawn.update_xaxes(tickformat="~%", rangemode="tozero")
    drawn.update_yaxes(named_ticks(names), autorange="reversed", showgrid=True)
    which = f"The {len(rows)} surest of {total:,} changes" if len(rows) < total else "Changes"
    return titled(drawn, f"{which} in confidence, the surest at the top.")


def _marks(rows: Sequence[Row], name: str, suffix: str, fill: str) -> Scatter:
    def hover(row: Row) -> str:
        confidence = figure_of("confidence", row[f"confidence{suffix}"])
        return tip(
            f"{name}: {confidence}, in {counted(row[f'count{suffix}'], 'basket')}",
            f"p-value of the change: {figure_of('p_value', row['p_value'])}",
        )

    return Scatter(
        x=[row[f"confidence{suffix}"] for row in rows],
        y=list(range(len(rows))),
        name=name,
        mode="markers",
        marker={"color": fill, "size": 11},
        cliponaxis=False,
        hovertext=[*map(hover, rows)],
        hoverinfo="text",
    )

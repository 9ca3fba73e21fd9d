"""The most frequent items, or combinations of them."""

from sqlmine.association.ranking import Ranking
from sqlmine.pictures.associations import MOST_BARS, Selection
from sqlmine.pictures.style import colour
from sqlmine.pictures.wording import name_of, percent
from sqlmine.report import groups
from sqlmine.report.page import Section
from sqlmine.report.parts import Bars, Length

_BARS_OF_A_GROUP = 6


def most_frequent(itemsets: Ranking, noun: str) -> Section:
    title, figures = f"Most frequent {noun}", "the share and the number of baskets"
    if not itemsets.groups:
        chosen = itemsets.leading(MOST_BARS)
        which = f"The top {len(chosen.rows)} of" if len(chosen.rows) < chosen.total else "All"
        caption = f"{which} those stored with this result, with {figures} that hold each."
        return Section(title, caption, _bars(chosen, colour(0)))
    chosen = itemsets.leading(_BARS_OF_A_GROUP * len(itemsets.largest_groups))
    cards = groups.cards(chosen, lambda own, fill: _bars(own.first(_BARS_OF_A_GROUP), fill))
    caption = f"With {figures} that hold each. {groups.which(chosen, itemsets.groups)}"
    return Section(title, caption, cards, is_wide=True)


def _bars(chosen: Selection, fill: str) -> Bars:
    return Bars(
        [
            (
                name_of(row["items"]),
                [Length(row["support"], f"{percent(row['support'])} ({row['count']:,})", fill)],
            )
            for row in chosen.rows
        ]
    )

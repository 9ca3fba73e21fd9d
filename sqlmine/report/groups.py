"""Sections for results that were mined with --by. Each group is ranked by itself."""

from collections import Counter
from collections.abc import Callable, Sequence

from sqlmine.association.ranking import Ranking
from sqlmine.messages import counted
from sqlmine.pictures.associations import MOST_BARS, MOST_DOTS, Group, Row, Selection, rule_name
from sqlmine.pictures.style import GREY, colour
from sqlmine.pictures.wording import percent
from sqlmine.report.page import Section
from sqlmine.report.parts import Bars, Card, Cards, Cell, Grid, Length, Part, Sentences
from sqlmine.report.phrases import Phrases, meaning

_SENTENCES_OF_A_GROUP = 2
_MOST_COMPARED = 12
_FEW_BASKETS = 30


def which(chosen: Selection, groups: Sequence[Group]) -> str:
    """A sentence on the groups that are drawn, if some are not."""
    with_results = sum(group.results > 0 for group in groups)
    if len(chosen.groups) == with_results:
        return ""
    return f"These are the {len(chosen.groups)} largest of {with_results:,} groups with results."


def cards(chosen: Selection, draw: Callable[[Selection, str], Part]) -> Cards:
    """A card for each group. `draw` takes the group's rows and its colour."""

    def card(number: int, group: Group) -> Card:
        warning = ", too few to rely on" if group.baskets < _FEW_BASKETS else ""
        remark = counted(group.baskets, "basket") + warning
        fill = colour(number)
        return Card(group.name, remark, draw(chosen.of_group(group), fill), fill)

    return Cards([card(number, group) for number, group in enumerate(chosen.groups)])


def rules_of_each(chosen: Selection, phrases: Phrases, groups: Sequence[Group]) -> Section:
    def sentences(own: Selection, _: str) -> Sentences:
        best = phrases.distinct(own.rows)[:_SENTENCES_OF_A_GROUP]
        return Sentences([phrases.sentence(row) for row in best])

    caption = f"Each group's rules with the {chosen.order}. {meaning(chosen.measure)}"
    caption += f" {which(chosen, groups)}"
    return Section("What stands out in each group", caption, cards(chosen, sentences), is_wide=True)


def side_by_side(chosen: Selection, listed: Selection, phrases: Phrases) -> list[Section]:
    """Shared rules' confidence in each group. No section if only one group has rules."""
    if len(chosen.groups) < 2:
        return []
    found = {(rule_name(row), row["group"]): row for row in listed.rows}
    sharers = Counter(name for name, group in found if group in chosen.groups)
    # A rule of one group alone would give a row of dashes, which compares nothing.
    most_shared = sorted([*chosen.rows, *listed.rows], key=lambda row: -sharers[rule_name(row)])
    ungrouped = (row | {"group": None} for row in most_shared[:MOST_DOTS])
    compared = [rule_name(row) for row in phrases.distinct(ungrouped)[:_MOST_COMPARED]]

    def cell(row: Row | None) -> Cell:
        if row is None:
            return Cell("–")
        return Cell(f"{percent(row['confidence'], 0)} ({row['count']:,})", row["confidence"])

    rows = [(name, [cell(found.get((name, each))) for each in chosen.groups]) for name in compared]
    caption = (
        "The rules that the most groups share: how often each comes true, and in how many baskets. "
        "A dash means that it is not among that group's rules, not that it never happens."
    )
    headings = [f"{group.name}\n{counted(group.baskets, 'basket')}" for group in chosen.groups]
    grid = Grid("rule", headings, rows)
    return [Section("The groups side by side", caption, grid, is_wide=True)]


def sizes(ranking: Ranking, least_baskets: int | None) -> Section:
    """Groups with fewer than `least_baskets` were not mined."""
    noun = "rule" if ranking.shape.is_rules else "itemset"
    fills = {group: colour(number) for number, group in enumerate(ranking.largest_groups)}
    largest, rest = ranking.groups[:MOST_BARS], ranking.groups[MOST_BARS:]

    def outcome(group: Group) -> str:
        is_left_out = group.baskets < (least_baskets or 0)
        return "too small to mine" if is_left_out else counted(group.results, noun)

    rows = [
        (
            f"{group.name} ({outcome(group)})",
            [Length(group.baskets, f"{group.baskets:,}", fills.get(group, GREY))],
        )
        for group in largest
    ]
    caption = "The baskets of each group. In a small group, chance alone can make a strong pattern."
    if rest:
        baskets = counted(sum(group.baskets for group in rest), "basket")
        caption += f" Not shown: {counted(len(rest), 'more group')}, with {baskets} in all."
    return Section("The size of each group", caption, Bars(rows))

"""Sections that show rules: in words, as money, as partners, and as what comes next."""

from collections.abc import Iterator, Sequence

from sqlmine.association.ranking import Ranking
from sqlmine.association.shape import MONEY
from sqlmine.messages import counted
from sqlmine.pictures.associations import MOST_DOTS, Row, Selection, rule_name, scatter
from sqlmine.pictures.style import GREY, colour
from sqlmine.pictures.wording import figure_of, name_of, percent
from sqlmine.report.page import Section
from sqlmine.report.parts import Bars, Card, Cards, Chart, Key, Length, Link, Network, Sentences
from sqlmine.report.phrases import Phrases, baskets_with_antecedent, meaning, usual_rate

_MOST_SENTENCES = 5
_MOST_BARS = 10
_MOST_LINKS = 20
_MOST_PRODUCTS, _PARTNERS_OF_EACH = 8, 5
_ABOUT_MONEY = {
    "value": ("Where the money is", "Rules share baskets, so do not add these up."),
    "upside": (
        "What an offer could add",
        "It is a ceiling, not a forecast: it is far off where the rule seldom comes true, and bulk "
        "orders raise it. Rules share baskets, so do not add these up.",
    ),
}


def standing_out(chosen: Selection, phrases: Phrases) -> Section:
    best = phrases.distinct(chosen.rows)[:_MOST_SENTENCES]
    once = "" if phrases.later else ", one for each set of items"
    caption = f"The rules with the {chosen.order}{once}. {meaning(chosen.measure)}"
    sentences = Sentences([phrases.sentence(row) for row in best])
    return Section("What stands out", caption, sentences, is_wide=True)


def spread(chosen: Selection) -> Section:
    caption = (
        "Each dot is a rule. Those further right cover more baskets, and those higher up come "
        f"true more often. Point at one to read it. {chosen.statement}"
    )
    return Section("How common, and how reliable", caption, Chart(scatter(chosen)))


def network(chosen: Selection, phrases: Phrases) -> Section:
    def link(row: Row) -> Link:
        before, after = name_of(row["antecedent"]), name_of(row["consequent"])
        return Link(before, after, row["confidence"], phrases.sentence(row))

    links = [link(row) for row in phrases.distinct(chosen.rows)[:_MOST_LINKS]]
    outcome = f"{phrases.later} may come" if phrases.later else "it may also have"
    lines = f"Each line is one of the {len(links)} rules" if links[1:] else "The line is the rule"
    caption = (
        f"{lines} with the {chosen.order}. "
        "The thicker it is, the more often the rule comes true. Point at one to read it."
    )
    drawn = Network(("If a basket has…", f"…{outcome}"), links)
    return Section("How the leading rules connect", caption, drawn, is_wide=True)


def money(ranking: Ranking, phrases: Phrases) -> Iterator[Section]:
    """Money means the same in every group, so here the groups are ranked together."""

    def bar(row: Row, measure: str) -> tuple[str, list[Length]]:
        group = f" ({row['group'].name})" if "group" in row else ""
        return rule_name(row) + group, [Length(row[measure] or 0, figure_of(measure, row[measure]))]

    measures = [name for name in MONEY if name in ranking.shape.extras]
    for measure in sorted(measures, key=lambda name: name != ranking.measure):
        title, warning = _ABOUT_MONEY[measure]
        best = phrases.distinct(ranking.overall(MOST_DOTS, measure).rows)[:_MOST_BARS]
        caption = f"The rules with the highest {measure}. {meaning(measure)} {warning}"
        yield Section(title, caption, Bars([bar(row, measure) for row in best]))


def partners(rows: Sequence[Row], are_substitutes: bool, phrases: Phrases) -> Section:
    """From the rules of `related`, in the order of its table."""
    by_product: dict[str, list[Row]] = {}
    for row in rows:
        by_product.setdefault(name_of(row["antecedent"]), []).append(row)
    lengths, keys = _against_usual, _against_usual_keys("with the product")
    if are_substitutes:
        lengths, keys = _against_chance, _AGAINST_CHANCE_KEYS

    def card(product: str) -> Card:
        own = by_product[product][:_PARTNERS_OF_EACH]
        bars = Bars([(name_of(row["consequent"]), lengths(row)) for row in own])
        return Card(product, f"in {counted(baskets_with_antecedent(own[0]), 'basket')}", bars)

    cards = [card(product) for product in list(by_product)[:_MOST_PRODUCTS]]
    noun, what = "partners", f"are bought {phrases.later or 'with them'} most often"
    if are_substitutes:
        noun, what = "substitutes", "most surely keep apart from them"
    caption = (
        f"The best sellers among the {counted(len(by_product), 'product')} with {noun}, and the "
        f"items that {what}. For any other product, choose it in the table below."
    )
    return Section(f"A product's {noun}", caption, Cards(cards, keys), is_wide=True)


def shortfalls(chosen: Selection, phrases: Phrases) -> Section:
    best = phrases.distinct(chosen.rows)[:_MOST_BARS]
    rows = [(name_of(row["antecedent"] + row["consequent"]), _against_chance(row)) for row in best]
    caption = (
        "The pairs that fall furthest short of chance. Two products also keep apart when they "
        "sell in different seasons or stores."
    )
    return Section("Seldom together", caption, Bars(rows, _AGAINST_CHANCE_KEYS))


def coming_next(chosen: Selection, phrases: Phrases) -> Iterator[Section]:
    def is_repeat(row: Row) -> bool:
        return all(item in row["antecedent"] for item in row["consequent"])

    for title, what, wants_repeats in [
        ("What comes next", "something else", False),
        ("What is bought again", "the same thing again", True),
    ]:
        best = [row for row in chosen.rows if is_repeat(row) == wants_repeats][:_MOST_BARS]
        rows = [(rule_name(row), _against_usual(row)) for row in best]
        caption = f"How often the customer buys {what} {phrases.later}, in the leading rules."
        if rows:
            yield Section(title, caption, Bars(rows, _against_usual_keys("after these items")))


def _against_usual(row: Row) -> list[Length]:
    confidence, usual = row["confidence"], usual_rate(row)
    return [
        Length(confidence, f"{percent(confidence)} ({row['count']:,})"),
        Length(usual, percent(usual), GREY),
    ]


def _against_usual_keys(condition: str) -> list[Key]:
    return [Key(f"{condition} (and in how many baskets)", colour(0)), Key("in general", GREY)]


def _against_chance(row: Row) -> list[Length]:
    count, expected = row["count"], row["expected"]
    return [Length(count, f"{count:,}"), Length(expected, f"{expected:,.0f}", GREY)]


_AGAINST_CHANCE_KEYS = [Key("baskets with both", colour(0)), Key("what chance would give", GREY)]

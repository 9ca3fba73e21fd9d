"""The page of rules or itemsets."""

from itertools import islice

from sqlmine.association.leading import leading
from sqlmine.association.results import reopen
from sqlmine.engine import Engine, Relation
from sqlmine.messages import counted
from sqlmine.pictures import associations as pictures
from sqlmine.pictures.associations import MOST_BARS, Row, Selection
from sqlmine.pictures.style import shown
from sqlmine.report.page import Page, Section
from sqlmine.store import Saved, Store

_MOST_LINKED = 25
_MOST_SENTENCES = 5


def association_page(store: Store, saved: Saved) -> Page:
    engine, result = store.engine, reopen(store, saved)
    chosen = leading(engine, store.view(saved, saved.kind), result.columns, result.is_rules)
    itemsets = store.view(saved, "itemsets") if "itemsets" in saved.views else None
    items = _most_frequent(engine, "items", itemsets, "size = 1")
    if not chosen.rows:
        sections = [Section(f"No {saved.kind}", "Nothing met these settings. Try lower ones.")]
    elif chosen.is_rules:
        sections = [
            _sentences(chosen, _verb(saved)),
            *items,
            _spread(chosen),
            _links(chosen),
            _table(chosen),
        ]
    else:
        larger = _most_frequent(engine, "combinations", itemsets, "size > 1")
        sections = [*items, *larger, _table(chosen)]
    facts = {saved.kind: f"{chosen.total:,}", "baskets": f"{saved.settings['baskets']:,}"}
    subject = "Association rules" if chosen.is_rules else "Frequent itemsets"
    return Page(saved.name, subject, facts, saved.given, sections)


def _verb(saved: Saved) -> str:
    """What the baskets with a rule's antecedent do with its consequent."""
    options = saved.settings["options"]
    if options.get("within"):
        return f"are followed within {options['within']} by"
    return "are followed by a next basket with" if options.get("customer") else "also hold"


def _most_frequent(engine: Engine, noun: str, view: Relation | None, size: str) -> list[Section]:
    """One section, or none if there are no such itemsets."""
    if view is None:
        return []
    itemsets = view.select("*", f"WHERE {size}")
    top = leading(engine, itemsets, list(engine.columns(itemsets)), is_rules=False).first(MOST_BARS)
    caption = f"The {len(top.rows)} most frequent of the {top.total:,} stored with this result."
    return [Section(f"Most frequent {noun}", caption, pictures.bars(top))] if top.rows else []


def _table(chosen: Selection) -> Section:
    title = "Rules" if chosen.is_rules else "Itemsets"
    caption = f"{chosen.statement} Click a heading to sort."
    return Section(title, caption, rows=chosen.rows, is_wide=True)


def _sentences(chosen: Selection, verb: str) -> Section:
    def sentence(row: Row) -> str:
        have, get = (
            " and ".join(f"“{shown([item])}”" for item in row[side])
            for side in ("antecedent", "consequent")
        )
        return (
            f"Of the baskets with {have}{chosen.group(row)}, {row['confidence']:.0%} {verb} "
            f"{get}: {row['lift']:.2f} times the usual rate, in {counted(row['count'], 'basket')}."
        )

    def strength(row: Row) -> tuple[float, float]:
        """A rule and its reverse have one leverage, up to rounding."""
        leverage = -row["leverage"] if chosen.are_substitutes else row["leverage"]
        return round(leverage, 12), row["confidence"]

    best: dict[object, Row] = {}
    for row in sorted(chosen.rows, key=strength, reverse=True):
        items = frozenset(map(str, row["antecedent"] + row["consequent"]))
        best.setdefault((chosen.group(row), items), row)
    caption = (
        f"The rules with the {chosen.strongest}, one for each set of items. "
        "Leverage is the share of baskets beyond what chance would give."
    )
    sentences = [sentence(row) for row in islice(best.values(), _MOST_SENTENCES)]
    return Section("What stands out", caption, sentences=sentences, is_wide=True)


def _spread(chosen: Selection) -> Section:
    caption = f"{chosen.statement} Point at one to read it."
    return Section("Support and confidence", caption, pictures.scatter(chosen))


def _links(chosen: Selection) -> Section:
    best = chosen.first(_MOST_LINKED)
    caption = (
        f"{best.statement} Each circle is a rule, larger with more support. "
        "Arrows lead from its antecedent, through it, to its consequent."
    )
    return Section("How the strongest rules connect", caption, pictures.network(best), is_wide=True)

"""The page of rules or itemsets: which sections it has, for each kind of result."""

from collections.abc import Iterator

from sqlmine.association.ranking import Ranking
from sqlmine.association.shape import Shape
from sqlmine.pictures.associations import MOST_DOTS
from sqlmine.report import groups, rules
from sqlmine.report.itemsets import most_frequent
from sqlmine.report.listing import listed_rows, listing
from sqlmine.report.page import Fact, Page, Section
from sqlmine.report.phrases import Phrases
from sqlmine.store import Saved, Store


def association_page(store: Store, saved: Saved) -> Page:
    shape = Shape(**saved.settings["shape"])
    view, sizes = store.view(saved, saved.kind), store.part(saved, "groups")
    ranking = Ranking(store.engine, view, shape, sizes)
    facts = [
        Fact(saved.kind, f"{ranking.total:,}"),
        Fact("baskets", f"{saved.settings['baskets']:,}"),
    ]
    if shape.by:
        facts.append(Fact(f"groups by {shape.by}", f"{len(ranking.groups):,}"))

    if not ranking.total:
        sections = [Section(f"No {saved.kind}", "Nothing met these settings. Try lower ones.")]
    elif shape.is_rules:
        sections = list(_of_rules(store, saved, ranking))
    else:
        sections = list(_of_itemsets(store, saved, ranking))
    return Page(saved, _subject(ranking), facts, saved.given, sections)


def _subject(ranking: Ranking) -> str:
    if not ranking.shape.is_rules:
        return "Frequent itemsets"
    if ranking.are_substitutes:
        return "Substitutes"
    if ranking.shape.is_sequence:
        return "What is bought next"
    return "Bought together" if ranking.are_partners else "Association rules"


def _of_rules(store: Store, saved: Saved, ranking: Ranking) -> Iterator[Section]:
    phrases = Phrases(_later(saved), ranking.measure)
    chosen, listed = ranking.leading(MOST_DOTS), listed_rows(ranking)
    if ranking.groups:
        yield groups.rules_of_each(chosen, phrases, ranking.groups)
        yield from rules.money(ranking, phrases)
        yield from groups.side_by_side(chosen, listed, phrases)
        yield groups.sizes(ranking, saved.given.get("min_baskets"))
    else:
        yield rules.standing_out(chosen, phrases)
        yield from rules.money(ranking, phrases)
        if ranking.are_partners:
            yield rules.partners(listed.rows, ranking.are_substitutes, phrases)
        if ranking.are_substitutes:
            yield rules.shortfalls(chosen, phrases)
        elif phrases.later:
            yield from rules.coming_next(chosen, phrases)
        if not ranking.are_substitutes:
            yield rules.network(chosen, phrases)
        yield from _most_frequent(store, saved, ranking, "items", "size = 1")
    if not ranking.are_substitutes:
        yield rules.spread(chosen)
    yield listing(ranking, listed, saved)


def _of_itemsets(store: Store, saved: Saved, ranking: Ranking) -> Iterator[Section]:
    if ranking.groups:
        yield groups.sizes(ranking, saved.given.get("min_baskets"))
    yield from _most_frequent(store, saved, ranking, "items", "size = 1")
    yield from _most_frequent(store, saved, ranking, "combinations", "size > 1")
    yield listing(ranking, listed_rows(ranking), saved)


def _later(saved: Saved) -> str | None:
    options = saved.settings["options"]
    if options.get("within"):
        return f"within {options['within']}"
    return "in the next basket" if options.get("customer") else None


def _most_frequent(
    store: Store, saved: Saved, ranking: Ranking, noun: str, size: str
) -> list[Section]:
    """One section, or none if no such itemsets are stored."""
    if "itemsets" not in saved.views:
        return []
    shape = Shape(False, ["items", "count", "support"], ranking.shape.by, "count")
    view = store.view(saved, "itemsets").select("*", f"WHERE {size}")
    itemsets = Ranking(store.engine, view, shape, store.part(saved, "groups"))
    return [most_frequent(itemsets, noun)] if itemsets.total else []

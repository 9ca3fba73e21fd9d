"""The best next items for baskets."""

from collections.abc import Sequence
from typing import Any

from sqlmine.association.held import Held
from sqlmine.association.offers import choose
from sqlmine.association.rereading import reread
from sqlmine.association.ruleset import RuleSet
from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, listed, note, quoted, suggestion
from sqlmine.options.using import RecommendOptions
from sqlmine.result import Result
from sqlmine.sources.dataset import unused_name, unused_names
from sqlmine.store import Store

_COLUMNS = ["item", "item_code", "confidence", "lift", "because"]
_MOST_TO_SUGGEST_FROM = 200_000


def recommend(store: Store, rules: RuleSet, source: Any, options: RecommendOptions) -> Result:
    engine = store.engine
    rules.refuse_substitutes()
    if (source is None) == (not options.have):
        raise Error("Give either --have ITEM, or a source of baskets.")
    keys: dict[str, str] = {}
    by = rules.by and unused_name(rules.by, _COLUMNS)
    if source is None:
        options.refuse(options.reading(), "needs a source of baskets")
        lines = engine.query(
            "recommend/typed",
            items=_known(engine, rules, options.have),
            vocabulary=rules.vocabulary,
            groups=rules.groups,
            by=rules.by,
        )
    else:
        read = reread(store, rules, source, options.reading(), "by")
        taken = [*_COLUMNS, by] if by else _COLUMNS
        names = unused_names(read.source.keys.values(), taken)
        lines, keys = read.lines, dict(zip(read.source.keys, names, strict=True))

    held = Held.of(engine, lines)
    chosen = choose(
        engine,
        rules,
        held,
        options.top,
        uses_bestsellers=not options.no_bestsellers,
        excluded=_known(engine, rules, options.exclude_items),
    )
    if not chosen.rows:
        what = listed(options.have) if options.have else "these baskets"
        note(f"No rule of {rules.title} adds to {what}. Lower thresholds would give more rules.")
    shown = {"keys": keys, "by": by, "codes": _codes(engine, rules)}
    query = engine.query("recommend/ordered", chosen=chosen, baskets=held.baskets, **shown)
    return Result(engine, query, length=chosen.rows)


def _known(engine: Engine, rules: RuleSet, names: Sequence[str]) -> list[str]:
    """The spellings under which the rules know these items. Each of the others gets a note."""
    if not names:
        return []
    context = {"vocabulary": rules.vocabulary, "ignore_case": rules.options["ignore_case"]}
    found: dict[int, str] = dict(engine.fetch("baskets/find_items", names=names, **context))
    if unknown := [name for place, name in enumerate(names) if place not in found]:
        some = rules.vocabulary.select("DISTINCT spelling", f"LIMIT {_MOST_TO_SUGGEST_FROM}")
        spellings = [spelling for (spelling,) in engine.rows(some.query)]
        for name in unknown:
            note(
                f"Skipped {quoted(name)}, which {rules.title} never saw."
                + suggestion(name, spellings)
            )
    return list(found.values())


def _codes(engine: Engine, rules: RuleSet) -> Relation | None:
    """For items that are shown by name. A copy, so that the result outlives the rules."""
    if not rules.has_codes:
        return None
    return engine.store(rules.vocabulary.select("DISTINCT label, code"), "codes")

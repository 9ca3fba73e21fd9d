"""The best next items for baskets."""

from typing import Any

from sqlmine.association.held import Held
from sqlmine.association.offers import choose
from sqlmine.association.rereading import reread
from sqlmine.association.ruleset import RuleSet
from sqlmine.association.vocabulary import Vocabulary
from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, listed, note
from sqlmine.options.using import RecommendOptions
from sqlmine.result import Result
from sqlmine.sources.dataset import unused_name, unused_names
from sqlmine.store import Store

_COLUMNS = ["item", "item_code", "confidence", "lift", "because"]


def recommend(store: Store, rules: RuleSet, source: Any, options: RecommendOptions) -> Result:
    engine = store.engine
    rules.refuse_substitutes()
    if (source is None) == (not options.have):
        raise Error("Give either --have ITEM, or a source of baskets.")
    vocabulary = Vocabulary(engine, rules.vocabulary, rules.options["ignore_case"])
    keys: dict[str, str] = {}
    by = rules.by and unused_name(rules.by, _COLUMNS)
    if source is None:
        options.refuse(options.reading(), "needs a source of baskets")
        lines = engine.query(
            "recommend/typed",
            items=vocabulary.known_spellings_of(options.have, rules.title),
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
        excluded=vocabulary.known_spellings_of(options.exclude_items, rules.title),
    )
    if not chosen.rows:
        what = listed(options.have) if options.have else "these baskets"
        note(f"No rule of {rules.title} adds to {what}. Lower thresholds would give more rules.")
    shown = {"keys": keys, "by": by, "codes": _codes(engine, rules)}
    query = engine.query("recommend/ordered", chosen=chosen, baskets=held.baskets, **shown)
    return Result(engine, query, length=chosen.rows)


def _codes(engine: Engine, rules: RuleSet) -> Relation | None:
    """For items that are shown by name. A copy, so that the result outlives the rules."""
    if not rules.has_codes:
        return None
    return engine.store(rules.vocabulary.select("DISTINCT label, code"), "codes")

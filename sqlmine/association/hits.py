"""Do the rules work? Hides an item of each basket, and sees whether it is recommended."""

import json
from dataclasses import dataclass
from typing import Any

from sqlmine.association.held import Held, line_columns
from sqlmine.association.offers import choose
from sqlmine.association.rereading import SEQUENCE_OPTIONS, reread
from sqlmine.association.ruleset import RuleSet
from sqlmine.engine import Engine, Relation, Table
from sqlmine.messages import Error
from sqlmine.options.using import HITS_TOP, HitOptions
from sqlmine.result import Figures, Result
from sqlmine.store import Store

_COLUMNS = {"baskets": "BIGINT"} | dict.fromkeys(
    ["hit_rate", "bestseller_hit_rate", "coverage"], "DOUBLE"
)


class HitRates(Figures):
    """How often rules recommended an item that was hidden from its basket. As a table, one row."""

    def __init__(
        self, engine: Engine, baskets: int, hits: int, bestseller_hits: int, covered: int
    ) -> None:
        self.baskets = baskets
        """The baskets that were tested, by weight."""
        self.hit_rate = hits / baskets
        """The share of them whose hidden item was among the recommendations."""
        self.bestseller_hit_rate = bestseller_hits / baskets
        """The same, had only bestsellers been recommended."""
        self.coverage = covered / baskets
        """The share of them in which a rule, and not a bestseller, gave some recommendation."""
        row = [getattr(self, name) for name in _COLUMNS]
        super().__init__(engine, Result.of(engine, _COLUMNS, [row]).content, length=1)

    def to_json(self) -> str:
        """The four figures, as one object."""
        return json.dumps({name: getattr(self, name) for name in _COLUMNS}, indent=2)


@dataclass(frozen=True)
class Trial:
    hidden: Table
    """The keys, any segment, and the `name` of the item that is hidden."""
    visible: Relation
    """The lines of those baskets, with a `label` on each that is not hidden."""

    @classmethod
    def of(cls, store: Store, rules: RuleSet, source: Any, options: HitOptions) -> "Trial":
        engine = store.engine
        roles = ("by", "basket_weight", *SEQUENCE_OPTIONS)
        read = reread(store, rules, source, options.reading(), *roles)
        read.require_known_items(rules)
        context = {"lines": read.lines, **line_columns(engine, read.lines)}
        hidden = engine.create("recommend/hidden", **context)
        visible = engine.query("recommend/visible", hidden=hidden, **context)
        if rules.are_sequences:
            visible = visible.select(", ".join(c for c in context["roles"] if c != "is_later"))
        return cls(hidden, visible)


def evaluate(store: Store, rules: RuleSet, source: Any, options: HitOptions) -> HitRates:
    engine = store.engine
    rules.refuse_substitutes()
    if source is None:
        raise Error("Rules are tested on other baskets than their own, so give a source.")
    trial = Trial.of(store, rules, source, options)
    held = Held.of(engine, trial.visible)
    context = {"baskets": held.baskets, "hidden": trial.hidden}
    columns = line_columns(engine, trial.visible)

    def outcome(*, uses_rules: bool) -> tuple[Any, ...]:
        chosen = choose(engine, rules, held, options.top or HITS_TOP, uses_rules=uses_rules)
        return engine.fetch("recommend/hits", chosen=chosen, **context, **columns)[0]

    baskets, hits, covered = outcome(uses_rules=True)
    if not baskets:
        raise Error("There is nothing to evaluate: no basket has two items, to hide one of.")
    _, bestseller_hits, _ = outcome(uses_rules=False)
    return HitRates(engine, baskets, hits, bestseller_hits, covered)

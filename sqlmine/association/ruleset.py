"""Rules as the jobs that use them see them, whether or not they were saved."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlmine.association.baskets import Baskets
from sqlmine.association.held import line_columns
from sqlmine.association.shape import RULE_CODES
from sqlmine.association.vocabulary import Vocabulary
from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, quoted
from sqlmine.store import Contents, Saved, Store
from sqlmine.store.origin import Origin

_COLUMNS = ["antecedent", "consequent", "count", "antecedent_count", "confidence", "lift"]


@dataclass(frozen=True)
class RuleSet:
    title: str
    """What a message calls them."""
    rules: Relation
    """antecedent, consequent, count, antecedent_count, confidence, lift; any segment and codes."""
    vocabulary: Relation
    """spelling, label, is_own; and except in format 1, code."""
    groups: Relation
    """grp, total; any segment."""
    bestsellers: Relation
    """grp, label, count."""
    settings: Mapping[str, Any]
    source: Origin | None = None

    @classmethod
    def saved(cls, store: Store, saved: Saved) -> "RuleSet":
        engine, title = store.engine, quoted(saved.name)
        _require_rules(title, saved.kind)
        if saved.format == 1:
            parts = {part: store.part(saved, part) for part in ("rules", "itemsets", "groups")}
            by = saved.settings["shape"]["by"]
            view = engine.query("recommend/format_1_rules", by=by, **parts)
        else:
            view = store.view(saved, "rules")

        def part(name: str) -> Relation | None:
            return store.part(saved, name) if name in saved.parts else None

        return cls._of(engine, title, saved.settings, view, part, saved.source)

    @classmethod
    def unsaved(cls, engine: Engine, contents: Contents) -> "RuleSet":
        title = "this result"
        _require_rules(title.capitalize(), contents.kind)
        view = contents.views(contents.parts)["rules"]
        return cls._of(engine, title, contents.settings, view, contents.parts.get, None)

    @classmethod
    def _of(
        cls,
        engine: Engine,
        title: str,
        settings: Mapping[str, Any],
        view: Relation,
        part: Callable[[str], Any],
        source: Origin | None,
    ) -> "RuleSet":
        by, vocabulary = settings["shape"]["by"], part("vocabulary")
        columns = _COLUMNS + [each for each in engine.columns(view) if each in RULE_CODES]
        columns += [f"{engine.name(by)} AS segment"] if by else []
        sellers = part("bestsellers") or _format_1_bestsellers(
            engine, part("itemsets"), vocabulary, settings["options"]
        )
        rules = view.select(", ".join(columns))
        return cls(title, rules, vocabulary, part("groups"), sellers, settings, source)

    @property
    def options(self) -> Mapping[str, Any]:
        """Those that the rules were mined with."""
        options: Mapping[str, Any] = self.settings["options"]
        return options

    @property
    def by(self) -> str | None:
        """The column of the rules that names their group."""
        by: str | None = self.settings["shape"]["by"]
        return by

    @property
    def has_codes(self) -> bool:
        """Whether the items are shown by name, and their codes were kept."""
        return "antecedent_code" in self.settings["shape"]["columns"]

    @property
    def mined_groups(self) -> Relation:
        """Those of `groups` that were not left out as too small."""
        return self.groups.select("*", f"WHERE total >= {self.options.get('min_baskets') or 0}")

    @property
    def are_sequences(self) -> bool:
        return self.options.get("customer") is not None

    @property
    def may_be_rare(self) -> bool:
        """Whether the user set no threshold, so that a rule may rest on a basket or two."""
        is_related = self.settings.get("job") == "related"
        return is_related or "min_count" in self.settings.get("chosen", ())

    def refuse_substitutes(self) -> None:
        if self.options.get("negative"):
            raise Error(
                f"The rules of {self.title} are substitutes: items that are seldom bought "
                "together. To recommend, use `related` without --negative."
            )


def bestsellers(engine: Engine, baskets: Baskets) -> Relation:
    """Rows of grp, label and count, for every item that may be a consequent, however rare."""
    return engine.query(
        "recommend/bestsellers",
        catalogue=baskets.catalogue,
        groups=baskets.group_table,
        named=baskets.named,
        **line_columns(engine, baskets.catalogue.lines),
    )


def _format_1_bestsellers(
    engine: Engine, itemsets: Relation, vocabulary: Relation, options: Mapping[str, Any]
) -> Relation:
    known = Vocabulary(engine, vocabulary, options["ignore_case"])
    named = {name: known.spellings_of(options[name]) for name in ("consequent", "exclude_items")}
    return engine.query(
        "recommend/format_1_bestsellers", itemsets=itemsets, vocabulary=vocabulary, named=named
    )


def _require_rules(title: str, kind: str) -> None:
    if kind != "rules":
        raise Error(f"{title} holds {kind}, not rules. Make some with: rules --save.")

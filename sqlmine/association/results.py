"""Gives found results their names, measures and order, and stores them."""

from collections.abc import Collection, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from sqlmine.association.ruleset import bestsellers
from sqlmine.association.search import Found, Request
from sqlmine.association.shape import Shape, measures
from sqlmine.engine import Engine, Relation, job
from sqlmine.result import Result
from sqlmine.store import Contents, Saved, Store

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Mined(Result):
    """Rules or itemsets."""

    is_rules: bool
    """Whether the rows are rules, and not itemsets."""

    @job
    def plot(self) -> "Figure":
        """A Plotly figure: rules by support and confidence, or the most frequent itemsets."""
        from sqlmine.association.leading import leading
        from sqlmine.pictures.associations import overview

        return overview(leading(self.engine, self.content, self.columns, self.is_rules))


def present(found: Found, shape: Shape, length: int) -> Mined:
    engine, baskets = found.search.engine, found.search.baskets
    groups = baskets.group_table

    def ordered(results: Relation, limit: int | None = None) -> Relation:
        parts = {"rules": results, "groups": groups}
        parts["itemsets"] = found.named(found.keys_in(results))
        view = _views(engine, shape, parts, shape.columns)[
            "rules" if shape.is_rules else "itemsets"
        ]
        return shape.ordered(engine, view, limit)

    def head(n: int) -> Relation:
        context = {"results": found.results, "groups": groups, "n": n}
        leaders = engine.create(
            "rules/leading", **context, **asdict(shape) | {"columns": found.columns}
        )
        return ordered(leaders, n)

    # Few results are quicker to name than to narrow down first.
    quick = head if length > 20_000 else None
    result = Mined(engine, ordered(found.results), length=length, head=quick)
    result.is_rules = shape.is_rules
    return result


def contents(found: Found, shape: Shape, options: Request) -> Contents:
    engine, baskets = found.search.engine, found.search.baskets
    keys: Relation | None = found.keys_in(found.results)
    parts: dict[str, Relation] = {"groups": baskets.group_table}
    if found.is_rules:
        # A search that was narrowed holds some itemsets only to compute confidences.
        is_narrowed = options.top or "focus" in baskets.blocks
        whole = engine.macro(f"dialects/{engine.dialect}", "xor")("antecedent", "consequent")
        keys = found.keys_in(found.results, whole) if is_narrowed else None
        parts["rules"] = found.results
        parts["vocabulary"] = baskets.catalogue.vocabulary
        parts["bestsellers"] = bestsellers(engine, baskets)
    parts["itemsets"] = found.named(keys)
    settings = {
        "options": _settings(options),
        "shape": asdict(shape),
        "baskets": sum(group.total for group in baskets.groups),
    }
    kind = "rules" if found.is_rules else "itemsets"
    return Contents(
        kind,
        settings,
        parts,
        views=lambda tables: _views(engine, shape, tables, None),
        other_sources={} if options.taxonomy is None else {"taxonomy": options.taxonomy},
    )


def reopen(store: Store, saved: Saved) -> Mined:
    shape = Shape(**saved.settings["shape"])
    result = Mined(store.engine, shape.ordered(store.engine, store.view(saved, saved.kind)))
    result.is_rules = shape.is_rules
    return result


def _views(
    engine: Engine, shape: Shape, parts: Mapping[str, Relation], only: Collection[str] | None
) -> dict[str, Relation]:
    context = {"named": parts["itemsets"], "groups": parts["groups"], "by": shape.by}
    views = {"itemsets": engine.query("rules/itemsets_view", **context)}
    if shape.is_rules:
        views["rules"] = engine.query(
            "rules/rules_view",
            rules=parts["rules"],
            measures=[m for m in measures(engine, "formulas") if only is None or m in only],
            has_p_value="p_value" in shape.columns,
            **context,
        )
    return views


def _settings(options: Request) -> dict[str, Any]:
    """A taxonomy may be a whole data frame, so here only its use is kept."""
    recorded = options.recorded()
    del recorded["save"]
    return recorded | {"taxonomy": None if options.taxonomy is None else True}

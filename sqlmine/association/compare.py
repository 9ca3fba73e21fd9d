"""What changed? Counts rules in other baskets, and tests each change in confidence."""

from typing import TYPE_CHECKING, Any

from sqlmine.association.held import Held
from sqlmine.association.recount import count_sides
from sqlmine.association.rereading import SEQUENCE_OPTIONS, reread
from sqlmine.association.ruleset import RuleSet
from sqlmine.association.shape import RULE_CODES
from sqlmine.engine import Engine, Table, job
from sqlmine.messages import Error, quoted
from sqlmine.options.using import CompareOptions
from sqlmine.result import Result
from sqlmine.sources.dataset import unused_name
from sqlmine.store import Store

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_FIGURES = ["count", "confidence", "lift", "count_now", "confidence_now", "lift_now", "p_value"]
_SIDES = ["antecedent", "consequent", *RULE_CODES]


class Comparison(Result):
    """Rules as they were mined and as they are in other baskets, the surest changes first."""

    by: str | None
    """The column that names each row's group."""

    @job
    def plot(self) -> "Figure":
        """A Plotly figure: the confidence then and now, for the surest changes."""
        from sqlmine.pictures.associations import MOST_BARS
        from sqlmine.pictures.changes import then_and_now

        return then_and_now(self.limit(MOST_BARS).rows(), len(self), self.by)


def compare(store: Store, rules: RuleSet, source: Any, options: CompareOptions) -> Comparison:
    engine = store.engine
    roles = ("by", "basket_weight", *SEQUENCE_OPTIONS)
    read = reread(store, rules, source, options.given(), *roles)
    read.require_known_items(rules)
    held = Held.of(engine, read.lines)
    column, is_grouped = read.source.extras.get("segment"), rules.by is not None

    engine.progress("Counting rules")
    placed = engine.query(
        "recount/placed", rules=rules.rules, groups=held.groups, is_grouped=is_grouped
    )
    serial = engine.in_dialect("serial_number")
    numbered = engine.store(placed.select(f"*, {serial} AS id"), "rules")
    if is_grouped:
        _require_shared_group(engine, numbered, rules, column)
    _, counts = count_sides(engine, held, numbered, ["antecedent", "consequent", "whole"])
    changes = engine.create("recount/changes", rules=numbered, groups=held.groups, **counts)
    tests = engine.create("recount/change_tests", changes=changes)

    sides = [side for side in _SIDES if side in engine.columns(numbered)]
    by = column and unused_name(column, sides + _FIGURES)
    shown = {"by": by, "is_grouped": is_grouped, "sides": sides}
    query = engine.query("recount/comparison", changes=changes, tests=tests, **shown)
    comparison = Comparison(engine, query, length=changes.rows)
    comparison.by = by
    return comparison


def _require_shared_group(
    engine: Engine, placed: Table, rules: RuleSet, column: str | None
) -> None:
    if placed.rows and engine.value(f"SELECT max(grp) FROM {placed}") < 0:
        raise Error(
            f"Each rule of {rules.title} is counted in its own {quoted(rules.by)}, and column "
            f"{quoted(column)} has none of those. To compare across groups, mine without --by."
        )

"""The thresholds of a search: those given, and those that sqlmine chooses and names in a note."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Self

from sqlmine.association.baskets import Baskets, Group
from sqlmine.messages import counted, note
from sqlmine.options.mining import MiningOptions, RuleOptions

_USUAL_CONFIDENCE = Fraction("0.5")
_EXPLORING: dict[str, Any] = {"top": 1000}
_EXPLORING_RULES: dict[str, Any] = _EXPLORING | {
    "sort": "leverage",
    "min_confidence": Fraction("0.1"),
    "min_lift": Fraction("1.1"),
    "max_consequent": 1,
    "non_redundant": True,
}
# The least count is 1% of the baskets, but from 2 to 10; in very large data, one in 20,000.
_FEWEST, _ENOUGH, _ONE_IN_MANY = 2, 10, 20_000
_BASKETS_TO_JUDGE = 30
_COUNT_STEP = 3


@dataclass(frozen=True)
class Thresholds:
    given: MiningOptions
    chosen: Mapping[str, Any]
    """The options that sqlmine set."""

    @classmethod
    def of(cls, given: MiningOptions, baskets: Baskets) -> Self:
        is_rules = isinstance(given, RuleOptions)
        defaults: dict[str, Any] = {}
        if given.needs_a_count:
            totals = [group.total for group in baskets.groups]
            defaults["min_count"] = _least_count(sum(totals))
            if min(totals) < _BASKETS_TO_JUDGE <= max(totals):
                defaults["min_baskets"] = _BASKETS_TO_JUDGE
        if given.is_exploring:
            defaults |= _EXPLORING_RULES if is_rules else _EXPLORING
        elif is_rules:
            defaults["min_confidence"] = _USUAL_CONFIDENCE
        stated = given.given()
        return cls(given, {name: value for name, value in defaults.items() if name not in stated})

    @property
    def options(self) -> MiningOptions:
        return replace(self.given, **self.chosen)

    def floors(self, baskets: Baskets) -> list[int]:
        """Each group's least count. A group that is left out gets one that it cannot reach."""
        options, out_of_reach = self.options, baskets.largest_total * 2 + 1

        def floor(group: Group) -> int:
            if group.total < (options.min_baskets or 0):
                return out_of_reach
            return options.min_count or math.ceil((options.min_support or 0) * group.total) or 1

        return [floor(group) for group in baskets.groups]

    def with_higher_count(self) -> Self:
        return replace(
            self, chosen={**self.chosen, "min_count": self.chosen["min_count"] * _COUNT_STEP}
        )

    def with_length(self, max_length: int) -> Self:
        return replace(self, chosen={**self.chosen, "max_length": max_length})

    def tell(self, baskets: Baskets) -> None:
        least = self.options.min_baskets or 0
        if small := sum(group.total < least for group in baskets.groups):
            note(f"Left out {counted(small, 'group')} of fewer than {least} baskets.")
        flags = " ".join(self._flag(name, value) for name, value in self.chosen.items())
        if self.given.is_exploring:
            note(f"No threshold given, so exploring with {flags}")
        elif flags:
            note(f"Also using {flags}")

    def _flag(self, name: str, value: object) -> str:
        flag = self.given.flag(name)
        if value is True:
            return flag
        return f"{flag} {float(value):g}" if isinstance(value, Fraction) else f"{flag} {value}"


def _least_count(baskets: int) -> int:
    usual = min(max(math.ceil(baskets / 100), _FEWEST), _ENOUGH)
    return max(usual, baskets // _ONE_IN_MANY)

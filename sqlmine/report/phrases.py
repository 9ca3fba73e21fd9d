"""Rules and their measures, in words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlmine.messages import counted
from sqlmine.pictures.associations import Row
from sqlmine.pictures.wording import figure_of, name_of, percent

MEANINGS = {
    "rank": "is the partner's place among those of its product.",
    "count": "is the number of baskets that hold all the items.",
    "expected": "is the count that chance alone would give.",
    "support": "is the count as a share of all baskets.",
    "confidence": "is how often the rule comes true when it applies.",
    "lift": "is how many times likelier the rule makes its outcome; 1 is no link.",
    "leverage": "is the share of all baskets that bear the rule out, beyond what chance gives.",
    "conviction": "is how many times more often the rule would fail by chance.",
    "p_value": "is the chance of so strong a link between items that have none.",
    "value": "is the money spent on the rule's items, in the baskets that bear it out.",
    "upside": "is the further money that would come in if the rule came true every time.",
}
_IN_EVERY_SENTENCE = ("count", "confidence", "lift", "leverage")


def meaning(measure: str) -> str:
    """A sentence, or nothing for a measure that only a specialist would ask for."""
    return f"{measure.capitalize()} {MEANINGS[measure]}" if measure in MEANINGS else ""


def baskets_with_antecedent(row: Row) -> int:
    """Results of format 1 do not give this count."""
    return int(row.get("antecedent_count") or round(row["count"] / row["confidence"]))


def usual_rate(row: Row) -> float:
    """The share of all baskets that hold the consequent."""
    return float(row["confidence"] / row["lift"])


@dataclass(frozen=True)
class Phrases:
    """How one result's rules are put."""

    later: str | None
    """For what is bought next: when, as in "in the next basket"."""
    measure: str
    """The one that the rules lead with."""

    def distinct(self, rows: Iterable[Row]) -> list[Row]:
        """a → b and b → a are one fact, unless one comes after the other. The first is kept."""
        firsts: dict[object, Row] = {}
        for row in rows:
            before, after = (frozenset(map(str, row[s])) for s in ("antecedent", "consequent"))
            items = (before, after) if self.later else before | after
            firsts.setdefault((row.get("group"), items), row)
        return list(firsts.values())

    def sentence(self, row: Row) -> str:
        having = counted(baskets_with_antecedent(row), "basket")
        outcome = _quoted(row["consequent"])
        is_one = row["count"] == 1
        if self.later:
            outcome = f"{'is' if is_one else 'are'} followed by {outcome} {self.later}"
        else:
            outcome = f"also {'holds' if is_one else 'hold'} {outcome}"
        opening = f"Of the {having} with {_quoted(row['antecedent'])}"
        if "expected" in row:
            few = f"only {row['count']:,}" if row["count"] else "none"
            expected = f"Chance would give {row['expected']:,.0f}."
            return f"{opening}, {few} {outcome}. {expected}{self._figures(row)}"
        share, usual = percent(row["confidence"], 0), percent(usual_rate(row))
        return (
            f"{opening}, {row['count']:,} ({share}) {outcome}. "
            f"That is {row['lift']:,.2f} times the usual {usual}.{self._figures(row)}"
        )

    def _figures(self, row: Row) -> str:
        """The leading measure and the money, which the rest of the sentence does not give."""
        wanted = dict.fromkeys([self.measure, "value", "upside"])
        return "".join(
            f" {name.replace('_', ' ').capitalize()}: {figure_of(name, row[name])}."
            for name in wanted
            if name in row and name not in _IN_EVERY_SENTENCE
        )


def _quoted(items: list[Any]) -> str:
    return " and ".join(f"“{name_of(item)}”" for item in items)

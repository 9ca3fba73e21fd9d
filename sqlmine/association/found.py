"""Results as keys and counts, with the search that can name them."""

from dataclasses import dataclass, replace
from typing import Self

from sqlmine.association.apriori import Apriori
from sqlmine.engine import Relation


@dataclass(frozen=True)
class Found:
    search: Apriori
    results: Relation
    """Rules (antecedent, consequent, the three counts) or itemsets (key, count); grp and size."""
    is_rules: bool

    @property
    def sides(self) -> list[str]:
        """The columns that hold keys of itemsets."""
        return ["antecedent", "consequent"] if self.is_rules else ["key"]

    def with_results(self, results: Relation) -> Self:
        return replace(self, results=results)

    def keys(self, *others: str) -> Relation:
        """The keys that the results use, and `others`, which are expressions."""
        return Relation.union(self.results.select(key) for key in [*self.sides, *others])

    def named(self, keys: Relation | None) -> Relation:
        """key, grp, items (labels), codes if asked for, size, count: of some itemsets, or all."""
        search = self.search
        inputs = {"itemsets": search.itemsets, "items": search.items, "keys": keys}
        return search.steps.query("rules/named", has_codes=search.baskets.has_names, **inputs)

    def scored(self, sort: str) -> Relation:
        """The results, with a `score` by which the best is the highest."""
        groups = self.search.baskets.group_table
        inputs = {"results": self.results, "groups": groups, "is_rules": self.is_rules}
        return self.search.steps.query("rules/scored", sort=sort, **inputs)

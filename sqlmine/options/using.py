"""Options for putting saved results to use."""

from dataclasses import field
from typing import Any

from sqlmine.options import Options, option, options
from sqlmine.options.baskets import LineOptions
from sqlmine.options.classifiers import EvaluateOptions
from sqlmine.options.reading import ReadOptions

HITS_TOP = 5


def _as_in_mining(name: str) -> Any:
    spec = LineOptions.specs()[name]
    return field(default=spec.unset, metadata={"spec": spec})


@options
class RereadOptions(ReadOptions):
    """How a source differs from the one that the rules were mined from."""

    basket: tuple[str, ...] = _as_in_mining("basket")
    item: str | tuple[str, ...] | None = _as_in_mining("item")
    layout: str | None = _as_in_mining("layout")
    split: str | None = _as_in_mining("split")
    exclude_columns: tuple[str, ...] = _as_in_mining("exclude_columns")
    categories: tuple[str, ...] = _as_in_mining("categories")

    def reading(self) -> dict[str, Any]:
        """Those of the given options that say how to read the source."""
        return {name: v for name, v in self.given().items() if name in RereadOptions.specs()}


@options
class RecommendOptions(RereadOptions):
    have: tuple[str, ...] = option(str, "An item in the basket.", repeats=True, metavar="ITEM")
    top: int = option(int, "The most items to recommend for a basket.", default=10, least=1)
    no_bestsellers: bool = option(bool, "Offer only what a rule gives.")
    exclude_items: tuple[str, ...] = option(
        str, "Never offer this item.", repeats=True, metavar="ITEM", flag="--exclude-item"
    )


@options
class HitOptions(RereadOptions):
    top: int | None = option(
        int, f"For rules: the items to recommend for a basket; {HITS_TOP} by default.", least=1
    )


@options
class AnyEvaluateOptions(HitOptions, EvaluateOptions):
    """Those of rules and those of models, since one command evaluates both."""


@options
class CompareOptions(RereadOptions):
    by: str | None = option(str, "Count in each group of this column.", metavar="COL")
    basket_weight: str | None = _as_in_mining("basket_weight")


@options
class ShowOptions(Options):
    sort: str | None = option(str, "Order by this measure, highest first.", metavar="MEASURE")
    measures: str | None = option(str, "Show every measure.", choices=("all",))

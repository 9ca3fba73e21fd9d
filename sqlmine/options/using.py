"""Options for putting rules to use."""

from dataclasses import dataclass

from sqlmine.options import option
from sqlmine.options.reading import ReadOptions


@dataclass(frozen=True, kw_only=True)
class RecommendOptions(ReadOptions):
    have: tuple[str, ...] = option(str, "An item in the basket.", repeats=True, metavar="ITEM")
    basket: tuple[str, ...] = option(
        str, "The column that identifies a basket.", repeats=True, metavar="COL"
    )
    item: str | None = option(str, "The column that holds the items.", metavar="COL")
    layout: str | None = option(
        str, "How the source holds its baskets.", choices=("long", "lists", "lines", "onehot")
    )
    top: int = option(int, "The most items to recommend for a basket.", default=10, least=1)

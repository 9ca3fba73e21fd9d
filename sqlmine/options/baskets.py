"""Options that say what the baskets and items of a source are."""

import re

from sqlmine.messages import Error, quoted
from sqlmine.options import Topic, option, options
from sqlmine.options.reading import FeatureOptions

_HOURS_IN = {"h": 1, "d": 24, "w": 7 * 24}
_DURATION = re.compile(r"([1-9][0-9]{0,5}) ?([hdw])")


@options
class BasketOptions(FeatureOptions):
    basket: tuple[str, ...] = option(
        str, "The column that identifies a basket.", repeats=True, metavar="COL"
    )
    item: str | None = option(str, "The column that holds the items.", metavar="COL")
    layout: str | None = option(
        str,
        "How the source holds its baskets.",
        choices=("long", "lists", "lines", "attributes", "onehot"),
    )
    bins: int = option(
        int, "Ranges to cut numbers into, for attributes.", default=4, least=2, topic=Topic.BASKETS
    )

    def check(self) -> None:
        super().check()
        if self.layout in ("attributes", "onehot", "lines"):
            self.refuse(["basket", "item"], f"does not apply to --layout {self.layout}")
        if self.layout not in ("attributes", "onehot"):
            self.refuse(["features", "exclude_columns"], "needs --layout attributes or onehot")
        if self.layout != "attributes":
            self.refuse(["bins"], "needs --layout attributes")


@options
class LoadOptions(BasketOptions):
    table: str | None = option(
        str, "The table to make; by default the file's name.", metavar="NAME"
    )
    append: bool = option(bool, "Add the rows to an existing table.")
    replace: bool = option(bool, "Overwrite an existing table.")

    def check(self) -> None:
        super().check()
        if self.append:
            self.refuse(["replace"], "and --append cannot both be given")


@options
class LineOptions(BasketOptions):
    """What else the lines of a source say about their baskets and items."""

    item_name: str | None = option(
        str, "Show items by this column.", metavar="COL", topic=Topic.BASKETS
    )
    ignore_case: bool = option(
        bool, "Merge items that differ only in letter case.", topic=Topic.BASKETS
    )
    basket_weight: str | None = option(
        str, "A basket counts this many times.", metavar="COL", topic=Topic.BASKETS
    )
    by: str | None = option(
        str, "Mine each group of this column on its own.", metavar="COL", topic=Topic.BASKETS
    )
    taxonomy: object = option(
        object, "A table of item, parent, grandparent, ...", metavar="SOURCE", topic=Topic.BASKETS
    )
    value: str | None = option(
        str,
        "The money on a line: adds what each rule is worth.",
        metavar="COL",
        topic=Topic.BASKETS,
    )
    customer: str | None = option(
        str, "With --time: what this customer buys next.", metavar="COL", topic=Topic.BASKETS
    )
    time: str | None = option(
        str, "The column that orders a customer's baskets.", metavar="COL", topic=Topic.BASKETS
    )
    within: str | None = option(
        str,
        "Look at all later baskets within this time: 12h, 30d or 4w.",
        metavar="TIME",
        topic=Topic.BASKETS,
    )

    @property
    def within_hours(self) -> int | None:
        duration = _DURATION.fullmatch((self.within or "").strip().lower())
        return int(duration[1]) * _HOURS_IN[duration[2]] if duration else None

    def check(self) -> None:
        super().check()
        if self.layout not in (None, "long"):
            self.refuse(["item_name", "value"], f"does not apply to --layout {self.layout}")
        if self.layout == "lines":
            self.refuse(["customer", "time"], "does not apply to --layout lines")
        if self.customer is None and self.time is None:
            self.refuse(["within"], "needs --customer and --time")
        if self.customer is None:
            self.refuse(["time"], "needs --customer")
        if self.time is None:
            self.refuse(["customer"], "needs --time, to put each customer's baskets in order")
        if self.within is not None and self.within_hours is None:
            raise Error(
                "--within is a whole number of hours, days or weeks, such as 12h, 30d or 4w, "
                f"not {quoted(self.within)}."
            )

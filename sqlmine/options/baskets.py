"""Options that say what the baskets and items of a source are."""

import re
from collections.abc import Sequence

from sqlmine.messages import Error, quoted
from sqlmine.options import Topic, many, option, options
from sqlmine.options.reading import FeatureOptions, character

_HOURS_IN = {"h": 1, "d": 24, "w": 7 * 24}
_DURATION = re.compile(r"([1-9][0-9]{0,5}) ?([hdw])")


def _one_or_all(names: Sequence[str]) -> str | Sequence[str] | None:
    return names if len(names) > 1 else next(iter(names), None)


@options
class BasketOptions(FeatureOptions):
    basket: tuple[str, ...] = option(
        str, "The column that identifies a basket.", repeats=True, metavar="COL"
    )
    item: str | tuple[str, ...] | None = option(
        str,
        "The column that holds the items; with --layout wide, one of several.",
        repeats=True,
        joined_by=_one_or_all,
        metavar="COL",
    )
    layout: str | None = option(
        str,
        "How the source holds its baskets.",
        choices=("long", "lists", "lines", "wide", "attributes", "onehot"),
    )
    split: str | None = option(
        str,
        "The character between the items in a cell, `space` or `newline`; `none` keeps it whole.",
        metavar="CHAR",
        topic=Topic.BASKETS,
    )
    bins: int = option(
        int, "Ranges to cut numbers into, for attributes.", default=4, least=2, topic=Topic.BASKETS
    )

    @property
    def item_columns(self) -> list[str]:
        return many(self.item)

    @property
    def item_separator(self) -> str | None:
        return character(self.split)

    def check(self) -> None:
        super().check()
        if self.split not in (None, "none") and len(self.item_separator or "") != 1:
            raise Error(
                f"--split must be one character, space, newline or none, not {quoted(self.split)}."
            )
        if self.layout in ("attributes", "onehot", "wide"):
            self.refuse(["split"], f"does not apply to --layout {self.layout}")
        if self.layout in ("attributes", "onehot", "lines"):
            self.refuse(["basket", "item"], f"does not apply to --layout {self.layout}")
        if self.layout not in ("attributes", "onehot"):
            self.refuse(["features"], "needs --layout attributes or onehot")
        if self.layout not in ("attributes", "onehot", "wide"):
            self.refuse(["exclude_columns"], "needs --layout attributes, onehot or wide")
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

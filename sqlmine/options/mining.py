"""Options for mining itemsets and rules."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Self

from sqlmine.messages import Error, listed
from sqlmine.options import Spec, Topic, option, options
from sqlmine.options.baskets import LineOptions

_FOR_RULES_ONLY = ("value", "customer", "time", "within")


@options
class CountingOptions(LineOptions):
    """What every job takes that counts baskets."""

    exclude_items: tuple[str, ...] = option(
        str,
        "Leave this item out.",
        repeats=True,
        metavar="ITEM",
        flag="--exclude-item",
        topic=Topic.CHOOSING,
    )
    counting: str = option(
        str,
        "How pairs are counted; the results are the same.",
        default="auto",
        choices=("auto", "sparse", "dense"),
        topic=Topic.LIMITS,
    )
    max_results: int = option(
        int, "Refuse a search larger than this.", default=50_000_000, least=1, topic=Topic.LIMITS
    )
    save: str | None = option(str, "Store the result under this name.", metavar="NAME")


@options
class RelatedOptions(CountingOptions):
    top: int = option(int, "The most partners for each item.", default=20, least=1)
    negative: bool = option(bool, "Find substitutes: items bought together far less than chance.")

    def check(self) -> None:
        super().check()
        if self.negative:
            self.refuse(["customer", "value"], "does not go with --negative")


@options
class MiningOptions(CountingOptions):
    min_support: Fraction | None = option(Fraction, "The least share of baskets, up to 1.")
    min_count: int | None = option(int, "The least number of baskets.", least=1)
    top: int | None = option(
        int, "Only this many results: the best by --sort, or else the most frequent.", least=1
    )
    max_length: int | None = option(int, "The most items in a result.", least=1)
    min_length: int | None = option(
        int, "The fewest items in a result.", least=1, topic=Topic.CHOOSING
    )
    min_baskets: int | None = option(
        int, "With --by, leave out groups with fewer baskets.", least=1, topic=Topic.CHOOSING
    )
    containing: tuple[str, ...] = option(
        str, "Only results that hold this item.", repeats=True, metavar="ITEM", topic=Topic.CHOOSING
    )
    sort: str | None = option(str, "Order by this measure, highest first.", metavar="MEASURE")

    @property
    def has_support(self) -> bool:
        return self.min_support is not None or self.min_count is not None

    @property
    def is_exploring(self) -> bool:
        return not self.has_support and self.top is None

    @property
    def needs_a_count(self) -> bool:
        """Whether sqlmine must choose the least count. The most frequent results need none."""
        return not self.has_support and (self.top is None or self.sort is not None)

    @property
    def is_by_frequency(self) -> bool:
        """Whether the top results are the most frequent."""
        return self.sort in (None, "count", "support")

    @property
    def can_stop_early(self) -> bool:
        """Whether the top results can be chosen level by level."""
        return True

    @property
    def lookahead(self) -> int:
        """How many more levels must be known before a level's results are."""
        return 0

    @property
    def shortest(self) -> int:
        """The fewest items that a result can have."""
        return max(self.min_length or 1, len(self.containing))

    def allows_length(self, length: int) -> bool:
        return self.shortest <= length <= (self.max_length or length)

    def __post_init__(self) -> None:
        if isinstance(self.sort, str):
            object.__setattr__(self, "sort", self.sort.lower())
        super().__post_init__()

    def check(self) -> None:
        super().check()
        support = self.min_support
        if support is not None and not 0 < support <= 1:
            hint = f" For a number of baskets, use --min-count {support}." if support > 1 else ""
            raise Error(
                f"--min-support is a fraction above 0, up to 1, not {float(support):g}.{hint}"
            )
        if support is not None:
            self.refuse(["min_count"], "and --min-support cannot both be given")
        if self.max_length is not None and len(self.containing) > self.max_length:
            raise Error("--containing names more items than --max-length allows.")
        if self.max_length is not None and (self.min_length or 1) > self.max_length:
            raise Error("--min-length is above --max-length.")
        if self.by is None:
            self.refuse(["min_baskets"], "needs --by")


@options
class ItemsetOptions(MiningOptions):
    closed: bool = option(
        bool, "Only itemsets with no superset that is as frequent.", topic=Topic.CHOOSING
    )
    maximal: bool = option(bool, "Only itemsets with no frequent superset.", topic=Topic.CHOOSING)

    @classmethod
    def specs(cls) -> Mapping[str, Spec]:
        return {name: spec for name, spec in super().specs().items() if name not in _FOR_RULES_ONLY}

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        for name in _FOR_RULES_ONLY:
            if given.get(name) is not None:
                raise Error(f"--{name} applies to rules, not to itemsets.")
        return super().of({name: v for name, v in given.items() if name not in _FOR_RULES_ONLY})

    @property
    def can_stop_early(self) -> bool:
        return not self.maximal  # which depends on rarer itemsets

    @property
    def lookahead(self) -> int:
        return int(self.closed or self.maximal)

    def check(self) -> None:
        super().check()
        if self.maximal:
            self.refuse(["closed"], "adds nothing to --maximal: a maximal itemset is closed")
        if not self.has_support:
            self.refuse(["maximal"], "depends on a threshold: add --min-support or --min-count")


@options
class RuleOptions(MiningOptions):
    min_confidence: Fraction | None = option(
        Fraction, "The least confidence; 0.5 with a support, count or top."
    )
    min_lift: Fraction | None = option(Fraction, "The least lift.", least=0)
    max_consequent: int | None = option(
        int, "The most items in a consequent.", least=1, topic=Topic.CHOOSING
    )
    antecedent: tuple[str, ...] = option(
        str,
        "Antecedents hold only the items named.",
        repeats=True,
        metavar="ITEM",
        topic=Topic.CHOOSING,
    )
    consequent: tuple[str, ...] = option(
        str,
        "Consequents hold only the items named.",
        repeats=True,
        metavar="ITEM",
        topic=Topic.CHOOSING,
    )
    non_redundant: bool = option(
        bool, "Drop a rule if a more general one is as confident.", topic=Topic.CHOOSING
    )
    significant: Fraction | None = option(
        Fraction,
        "Keep rules that pass Fisher's exact test at this level.",
        metavar="ALPHA",
        topic=Topic.CHOOSING,
    )
    correction: str = option(
        str,
        "The correction for testing many rules.",
        default="bonferroni",
        choices=("bonferroni", "bh", "none"),
        topic=Topic.CHOOSING,
    )
    measures: str | None = option(str, "Show every measure.", choices=("all",), topic=Topic.OUTPUT)

    @property
    def needs_a_count(self) -> bool:
        return super().needs_a_count or (not self.has_support and self.significant is not None)

    @property
    def can_stop_early(self) -> bool:
        is_ranked_as_a_whole = self.significant is not None and self.correction == "bh"
        return not is_ranked_as_a_whole and self.sort not in ("value", "upside")

    @property
    def shortest(self) -> int:
        return max(super().shortest, 2)

    def check(self) -> None:
        super().check()
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise Error(
                f"--min-confidence is a fraction from 0 to 1, not {float(self.min_confidence):g}."
            )
        if self.max_length == 1:
            raise Error("A rule has at least two items, so --max-length must be at least 2.")
        if self.significant is None:
            self.refuse(["correction"], "needs --significant")
        elif not 0 < self.significant < 1:
            raise Error(f"--significant lies between 0 and 1, not {float(self.significant):g}.")
        if len(self.antecedent) == 1 and self.antecedent == self.consequent and not self.customer:
            raise Error(f"{listed(self.antecedent)} cannot be both --antecedent and --consequent.")

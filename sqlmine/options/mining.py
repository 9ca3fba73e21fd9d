"""Options for mining itemsets and rules."""

from dataclasses import dataclass
from fractions import Fraction

from sqlmine.messages import Error, listed
from sqlmine.options import Topic, option
from sqlmine.options.baskets import LineOptions


@dataclass(frozen=True, kw_only=True)
class MiningOptions(LineOptions):
    min_support: Fraction | None = option(Fraction, "The least share of baskets, up to 1.")
    min_count: int | None = option(int, "The least number of baskets.", least=1)
    top: int | None = option(int, "Only this many results: the most frequent.", least=1)
    max_length: int | None = option(int, "The most items in a result.", least=1)
    containing: tuple[str, ...] = option(
        str, "Only results that hold this item.", repeats=True, metavar="ITEM", topic=Topic.CHOOSING
    )
    exclude_items: tuple[str, ...] = option(
        str,
        "Leave this item out.",
        repeats=True,
        metavar="ITEM",
        flag="--exclude-item",
        topic=Topic.CHOOSING,
    )
    sort: str | None = option(str, "Order by this measure, highest first.", metavar="MEASURE")
    counting: str = option(
        str,
        "How support is counted; the results are the same.",
        default="auto",
        choices=("auto", "sparse", "dense"),
        topic=Topic.LIMITS,
    )
    max_results: int = option(
        int, "Refuse a search larger than this.", default=50_000_000, least=1, topic=Topic.LIMITS
    )
    save: str | None = option(str, "Store the result under this name.", metavar="NAME")

    @property
    def has_support(self) -> bool:
        return self.min_support is not None or self.min_count is not None

    @property
    def stops_early(self) -> bool:
        """Whether the search may end once it has the top results."""
        return self.top is not None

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


@dataclass(frozen=True, kw_only=True)
class ItemsetOptions(MiningOptions):
    closed: bool = option(
        bool, "Only itemsets with no superset that is as frequent.", topic=Topic.CHOOSING
    )
    maximal: bool = option(bool, "Only itemsets with no frequent superset.", topic=Topic.CHOOSING)

    @property
    def stops_early(self) -> bool:
        return super().stops_early and not self.maximal  # which depends on rarer itemsets

    def check(self) -> None:
        super().check()
        if self.maximal:
            self.refuse(["closed"], "adds nothing to --maximal: a maximal itemset is closed")
        if not self.has_support:
            self.refuse(["maximal"], "depends on a threshold: add --min-support or --min-count")


@dataclass(frozen=True, kw_only=True)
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
    def stops_early(self) -> bool:
        return super().stops_early and self.significant is None  # which corrects over all rules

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
        elif self.top is not None and not self.has_support:
            raise Error(
                "--significant corrects over all the rules that meet a threshold, "
                "so with --top it needs --min-support or --min-count."
            )
        if len(self.antecedent) == 1 and self.antecedent == self.consequent:
            raise Error(f"{listed(self.antecedent)} cannot be both --antecedent and --consequent.")

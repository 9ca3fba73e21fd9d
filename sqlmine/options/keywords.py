"""The options of each method, for editors and type checkers.

Generated from the `Options` classes by: python -m tests.docs.reference
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Literal, TypedDict


class ReadKeywords(TypedDict, total=False):
    where: str | Iterable[str] | None
    """Keep only the rows that meet this condition. Repeatable."""
    delimiter: str | None
    """The character between values, or `tab` or `space`."""
    quote: Literal["double", "single", "none"] | None
    """The quotes around values; with `none` they are ordinary characters."""
    no_header: bool
    """The first row is data; columns are column1, column2, ..."""
    header_rows: int | None
    """Rows that the header takes up; 2 skips a row of units."""
    skip: int | None
    """Lines to skip at the top of the file."""
    skip_footer: int | None
    """Rows to skip at the end of the file; 0 keeps one that looks like totals."""
    encoding: str | None
    """The file's encoding, if not UTF-8."""
    decimal: Literal[".", ","] | None
    """The decimal mark, where 1,234 could be either."""
    sheet: str | None
    """The sheet of an xlsx workbook."""


class FeatureKeywords(ReadKeywords, total=False):
    features: str | Iterable[str]
    """Use only this column. Repeatable."""
    exclude_columns: str | Iterable[str]
    """Leave this column out. Repeatable."""
    categories: str | Iterable[str]
    """Treat this column's values as names, even if they look like numbers. Repeatable."""


class BasketKeywords(FeatureKeywords, total=False):
    basket: str | Iterable[str]
    """The column that identifies a basket. Repeatable."""
    item: str | Iterable[str] | None
    """The column that holds the items; with --layout wide, one of several. Repeatable."""
    layout: Literal["long", "lists", "lines", "wide", "attributes", "onehot"] | None
    """How the source holds its baskets."""
    split: str | None
    """The character between the items in a cell, `space` or `newline`; `none` keeps it whole."""
    bins: int
    """Ranges to cut numbers into, for attributes. Default: 4."""


class LoadKeywords(BasketKeywords, total=False):
    table: str | None
    """The table to make; by default the file's name."""
    append: bool
    """Add the rows to an existing table."""
    replace: bool
    """Overwrite an existing table."""


class LineKeywords(BasketKeywords, total=False):
    item_name: str | None
    """Show items by this column."""
    ignore_case: bool
    """Merge items that differ only in letter case."""
    basket_weight: str | None
    """A basket counts this many times."""
    by: str | None
    """Mine each group of this column on its own."""
    taxonomy: Any
    """A table of item, parent, grandparent, ..."""
    value: str | None
    """The money on a line: adds what each rule is worth."""
    customer: str | None
    """With --time: what this customer buys next."""
    time: str | None
    """The column that orders a customer's baskets."""
    within: str | None
    """Look at all later baskets within this time: 12h, 30d or 4w."""


class CountingKeywords(LineKeywords, total=False):
    exclude_items: str | int | Iterable[str | int]
    """Leave this item out. Repeatable."""
    counting: Literal["auto", "sparse", "dense"]
    """How pairs are counted; the results are the same. Default: auto."""
    max_results: int
    """Refuse a search larger than this. Default: 50000000."""
    save: str | None
    """Store the result under this name."""


class MiningKeywords(CountingKeywords, total=False):
    min_support: float | Fraction | None
    """The least share of baskets, up to 1."""
    min_count: int | None
    """The least number of baskets."""
    top: int | None
    """Only this many results: the best by --sort, or else the most frequent."""
    max_length: int | None
    """The most items in a result."""
    min_length: int | None
    """The fewest items in a result."""
    min_baskets: int | None
    """With --by, leave out groups with fewer baskets."""
    containing: str | int | Iterable[str | int]
    """Only results that hold this item. Repeatable."""
    sort: str | None
    """Order by this measure, highest first."""


class ItemsetKeywords(MiningKeywords, total=False):
    closed: bool
    """Only itemsets with no superset that is as frequent."""
    maximal: bool
    """Only itemsets with no frequent superset."""


class RuleKeywords(MiningKeywords, total=False):
    min_confidence: float | Fraction | None
    """The least confidence; 0.5 with a support, count or top."""
    min_lift: float | Fraction | None
    """The least lift."""
    max_consequent: int | None
    """The most items in a consequent."""
    antecedent: str | int | Iterable[str | int]
    """Antecedents hold only the items named. Repeatable."""
    consequent: str | int | Iterable[str | int]
    """Consequents hold only the items named. Repeatable."""
    non_redundant: bool
    """Drop a rule if a more general one is as confident."""
    significant: float | Fraction | None
    """Keep rules that pass Fisher's exact test at this level."""
    correction: Literal["bonferroni", "bh", "none"]
    """The correction for testing many rules. Default: bonferroni."""
    measures: Literal["all"] | None
    """Show every measure."""


class RereadKeywords(ReadKeywords, total=False):
    basket: str | Iterable[str]
    """The column that identifies a basket. Repeatable."""
    item: str | Iterable[str] | None
    """The column that holds the items; with --layout wide, one of several. Repeatable."""
    layout: Literal["long", "lists", "lines", "wide", "attributes", "onehot"] | None
    """How the source holds its baskets."""
    split: str | None
    """The character between the items in a cell, `space` or `newline`; `none` keeps it whole."""
    exclude_columns: str | Iterable[str]
    """Leave this column out. Repeatable."""
    categories: str | Iterable[str]
    """Treat this column's values as names, even if they look like numbers. Repeatable."""


class RecommendKeywords(RereadKeywords, total=False):
    have: str | int | Iterable[str | int]
    """An item in the basket. Repeatable."""
    top: int
    """The most items to recommend for a basket. Default: 10."""
    no_bestsellers: bool
    """Offer only what a rule gives."""
    exclude_items: str | int | Iterable[str | int]
    """Never offer this item. Repeatable."""


class ReportKeywords(TypedDict, total=False):
    features: str | Iterable[str]
    """An axis of the decision map; by default the two numbers that part the classes best. Repeatable."""


class TrainingKeywords(FeatureKeywords, total=False):
    label: str
    """The column that holds the classes."""
    group: str | None
    """Leave rows with one value of this column out together, when testing."""
    costs: Any
    """What it costs to miss a row of this class, where others cost 1. Repeatable."""
    ignore_case: bool
    """Merge labels that differ only in letter case."""
    max_classes: int
    """Refuse a label with more classes. Default: 2000."""


class FitKeywords(TrainingKeywords, total=False):
    save: str | None
    """Store the model under this name."""
    id: str | None
    """The column that names the training rows."""


class PredictKeywords(ReadKeywords, total=False):
    into: str | None
    """Put the result into a new table."""
    replace: bool
    """Let --into overwrite a table."""
    explain: bool
    """Add `because`: the voters, or the features that weighed most."""


class NeighbourKeywords(ReadKeywords, total=False):
    k: int | None
    """How many to list for each row; by default 5."""


class EvaluateKeywords(ReadKeywords, total=False):
    label: str | None
    """The column with the true classes, if not named as in training."""


class HitKeywords(RereadKeywords, total=False):
    top: int | None
    """For rules: the items to recommend for a basket; 5 by default."""


class AnyEvaluateKeywords(HitKeywords, total=False):
    label: str | None
    """The column with the true classes, if not named as in training."""


class CompareKeywords(RereadKeywords, total=False):
    by: str | None
    """Count in each group of this column."""
    basket_weight: str | None
    """A basket counts this many times."""


class RelatedKeywords(CountingKeywords, total=False):
    top: int
    """The most partners for each item. Default: 20."""
    negative: bool
    """Find substitutes: items bought together far less than chance."""


class ShowKeywords(TypedDict, total=False):
    sort: str | None
    """Order by this measure, highest first."""
    measures: Literal["all"] | None
    """Show every measure."""


class FitMethodKeywords(FitKeywords, total=False):
    alpha: float
    """Added to every count (Laplace smoothing). Default: 1.0."""
    text: str | Iterable[str]
    """Read this column as a bag of words. Repeatable."""
    density: Literal["gaussian", "kernel"]
    """How numbers are modelled. Default: gaussian."""
    prior: Literal["empirical", "uniform"]
    """Weigh classes as in the data, or equally. Default: empirical."""
    metric: Literal["euclidean", "manhattan", "chebyshev", "cosine"]
    """How distance is measured. Default: euclidean."""
    scale: Literal["standard", "minmax", "robust", "none"]
    """How numbers are made comparable. Default: standard."""
    h: float | None
    """The window's width; by default chosen by leave-one-out."""
    k: int | None
    """Neighbours that vote; by default chosen by leave-one-out."""
    kernel: Literal["rectangular", "triangular", "epanechnikov", "quartic", "gaussian"]
    """The window's shape. Default: gaussian."""
    weights: Literal["uniform", "inverse", "inverse-square", "rank"]
    """How much each vote counts; without --k, chosen by leave-one-out. Default: uniform."""
    decay: float
    """With rank weights, a vote is decay^rank. Default: 0.9."""


class TuneKeywords(TrainingKeywords, total=False):
    metric: Literal["euclidean", "manhattan", "chebyshev", "cosine"]
    """How distance is measured. Default: euclidean."""
    scale: Literal["standard", "minmax", "robust", "none"]
    """How numbers are made comparable. Default: standard."""
    k: Any
    """The values of k, as 1:50 or 1,3,5."""
    prior: Literal["empirical", "uniform"]
    """Weigh classes as in the data, or equally. Default: empirical."""
    sample: int | None
    """Test only a seeded sample of this many rows."""
    max_grid: int
    """Refuse a grid with more values. Default: 2000."""
    h: Any
    """The widths, as 0.1:2:0.05 or 0.5,1."""
    kernel: (
        Literal["rectangular", "triangular", "epanechnikov", "quartic", "gaussian"]
        | Iterable[Literal["rectangular", "triangular", "epanechnikov", "quartic", "gaussian"]]
    )
    """A kernel to try. Repeatable."""
    weights: (
        Literal["uniform", "inverse", "inverse-square", "rank"]
        | Iterable[Literal["uniform", "inverse", "inverse-square", "rank"]]
    )
    """A weighting to try. Repeatable."""
    decay: float
    """With rank weights, a vote is decay^rank. Default: 0.9."""

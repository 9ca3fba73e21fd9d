"""The settings of classifiers, and the options for fitting, tuning and using them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from typing import Any, ClassVar, Literal, cast, get_args

from sqlmine.kernels import COMPACT_KERNELS
from sqlmine.messages import Error, quoted
from sqlmine.options import Options, Spec, Topic, many, option, options, parsed
from sqlmine.options.reading import FeatureOptions, ReadOptions
from sqlmine.options.signatures import lists_settings

Metric = Literal["euclidean", "manhattan", "chebyshev", "cosine"]
Scale = Literal["standard", "minmax", "robust", "none"]
Weights = Literal["uniform", "inverse", "inverse-square", "rank"]
Kernel = Literal["rectangular", "triangular", "epanechnikov", "quartic", "gaussian"]
Density = Literal["gaussian", "kernel"]

_WEIGHTS = get_args(Weights)
_KERNELS = (*COMPACT_KERNELS, "gaussian")
_LARGEST_COST = 1e12


def _weights() -> Any:
    help = "How much each vote counts; without --k, chosen by leave-one-out."
    return option(str, help, default="uniform", choices=_WEIGHTS)


def _text() -> Any:
    return option(str, "Read this column as a bag of words.", repeats=True, metavar="COL")


def _decay() -> Any:
    return option(float, "With rank weights, a vote is decay^rank.", default=0.9)


def _prior() -> Any:
    help = "Weigh classes as in the data, or equally."
    return option(str, help, default="empirical", choices=("empirical", "uniform"))


@dataclass(frozen=True, kw_only=True)
class Distances(Options):
    metric: Metric = option(
        str,
        "How distance is measured.",
        default="euclidean",
        choices=get_args(Metric),
    )
    scale: Scale = option(
        str,
        "How numbers are made comparable.",
        default="standard",
        choices=get_args(Scale),
    )


@lists_settings
@dataclass(frozen=True)
class KNN(Distances):
    """The k nearest rows vote."""

    name: ClassVar[str] = "knn"

    k: int | None = option(
        int, "Neighbours that vote; by default chosen by leave-one-out.", least=1
    )
    # It starts as None, which tells a weighting that was left open from `uniform`.
    weights: Weights = field(default=cast(Weights, None), metadata=_weights().metadata)
    decay: float = _decay()
    prior: Literal["empirical", "uniform"] = _prior()

    def __post_init__(self) -> None:
        object.__setattr__(self, "_has_weights", self.weights is not None)
        super().__post_init__()

    @property
    def needs_tuning(self) -> bool:
        """Whether `fit` has to choose k."""
        return self.k is None

    @property
    def has_open_weights(self) -> bool:
        """Whether `fit` chooses the weighting along with k."""
        return self.needs_tuning and not vars(self)["_has_weights"]

    def given(self) -> dict[str, Any]:
        is_stated = self.needs_tuning and not self.has_open_weights
        return super().given() | ({"weights": self.weights} if is_stated else {})

    def check(self) -> None:
        if not 0 < self.decay <= 1:
            raise Error(f"--decay lies above 0, up to 1, not {self.decay:g}.")
        if self.weights != "rank":
            self.refuse(["decay"], "needs --weights rank")

    @classmethod
    def in_effect(cls, recorded: Mapping[str, Any]) -> dict[str, Any]:
        is_ranked = recorded.get("weights") == "rank"
        return {name: value for name, value in recorded.items() if name != "decay" or is_ranked}


@lists_settings
@dataclass(frozen=True)
class Parzen(Distances):
    """Rows vote through a window: of width h, or reaching to neighbour k + 1."""

    name: ClassVar[str] = "parzen"

    h: float | None = option(float, "The window's width; by default chosen by leave-one-out.")
    k: int | None = option(int, "Let the window reach to neighbour k+1 instead.", least=1)
    kernel: Kernel = option(str, "The window's shape.", default="gaussian", choices=_KERNELS)
    prior: Literal["empirical", "uniform"] = _prior()

    @property
    def needs_tuning(self) -> bool:
        """Whether `fit` has to choose h."""
        return self.h is None and self.k is None

    def check(self) -> None:
        if self.h is not None:
            self.refuse(["k"], "and --h cannot both be given")
            if self.h <= 0:
                raise Error(f"--h must be above 0, not {self.h:g}.")


@lists_settings
@dataclass(frozen=True)
class NaiveBayes(Options):
    """Each feature gives its evidence independently of the others."""

    name: ClassVar[str] = "bayes"

    alpha: float = option(float, "Added to every count (Laplace smoothing).", default=1.0, least=0)
    text: tuple[str, ...] = _text()
    density: Density = option(
        str, "How numbers are modelled.", default="gaussian", choices=get_args(Density)
    )
    prior: Literal["empirical", "uniform"] = _prior()


@lists_settings
@dataclass(frozen=True)
class Auto(Options):
    """Try kNN, Parzen windows and naive Bayes, and keep the best."""

    name: ClassVar[str] = "auto"

    text: tuple[str, ...] = _text()
    prior: Literal["empirical", "uniform"] = _prior()


Method = KNN | Parzen | NaiveBayes
METHODS: dict[str, type[Method]] = {each.name: each for each in (KNN, Parzen, NaiveBayes)}


@options
class Grid(Distances):
    """The settings that `tune` compares."""

    k: object = option(object, "The values of k, as 1:50 or 1,3,5.", metavar="GRID")
    prior: Literal["empirical", "uniform"] = _prior()
    sample: int | None = option(int, "Test only a seeded sample of this many rows.", least=1)
    max_grid: int = option(
        int, "Refuse a grid with more values.", default=2000, least=1, topic=Topic.LIMITS
    )

    def values(self, name: str) -> list[Any]:
        """The grid for k or h, ascending: from text, a number or any iterable."""
        given, flag = getattr(self, name), self.flag(name)
        if isinstance(given, str):
            given = (value for part in given.split(",") for value in _expand(part, flag))
        elif given is None or not hasattr(given, "__iter__"):
            given = [] if given is None else [given]
        values = list(islice(given, self.max_grid + 1))
        if len(values) > self.max_grid:
            raise Error(
                f"The grid for {flag} has more than {self.max_grid:,} values. "
                "Use a larger step, or raise --max-grid."
            )
        if not values and getattr(self, name) is not None:
            raise Error(f"The grid for {flag} is empty.")
        spec = Parzen.specs()[name]
        return sorted({parsed(value, spec, flag) for value in values})


@options
class KnnGrid(Grid):
    weights: tuple[Any, ...] = option(str, "A weighting to try.", repeats=True, choices=_WEIGHTS)
    decay: float = _decay()


@options
class ParzenGrid(Grid):
    h: object = option(object, "The widths, as 0.1:2:0.05 or 0.5,1.", metavar="GRID")
    kernel: tuple[Kernel, ...] = option(str, "A kernel to try.", repeats=True, choices=_KERNELS)

    def check(self) -> None:
        if self.h is not None:
            self.refuse(["k"], "and --h cannot both be given")


def _expand(part: str, flag: str) -> Any:
    """`2`, `1:50` or `0.1:2:0.05`, ends included, in exact steps."""
    numbers = [parsed(text, Spec(Fraction, ""), flag) for text in part.split(":")]
    first, last, step = [*numbers, *(numbers if len(numbers) == 1 else []), 1][:3]
    if len(numbers) > 3 or step <= 0 or last < first:
        raise Error(f"{flag} {quoted(part)} is no grid. Write FIRST:LAST or FIRST:LAST:STEP.")
    return (first + step * index for index in range((last - first) // step + 1))


@options
class TrainingOptions(FeatureOptions):
    label: str = option(str, "The column that holds the classes.", default="", metavar="COL")
    group: str | None = option(
        str, "Leave rows with one value of this column out together, when testing.", metavar="COL"
    )
    costs: Any = option(
        object,
        "What it costs to miss a row of this class, where others cost 1.",
        repeats=True,
        flag="--cost",
        metavar="CLASS=N",
    )
    ignore_case: bool = option(bool, "Merge labels that differ only in letter case.")
    max_classes: int = option(
        int, "Refuse a label with more classes.", default=2000, least=2, topic=Topic.LIMITS
    )

    def __post_init__(self) -> None:
        is_mapping = hasattr(self.costs, "items")
        pairs = [f"{name}={n}" for name, n in self.costs.items()] if is_mapping else self.costs
        object.__setattr__(self, "costs", list(map(str, many(pairs))))
        super().__post_init__()

    def check(self) -> None:
        super().check()
        if not self.label:
            raise Error("Name the column that holds the classes, with --label.")
        for pair in self.costs:
            _cost(pair)

    @property
    def named_costs(self) -> list[tuple[str, float]]:
        """Each class that was given a cost, and that cost."""
        return [_cost(pair) for pair in self.costs]


def _cost(pair: str) -> tuple[str, float]:
    name, _, number = pair.rpartition("=")  # a class may have = in its name
    if not name:
        raise Error(f"Write --cost as CLASS=N, such as fraud=20, not {quoted(pair)}.")
    return name, checked_cost(name, number)


def checked_cost(name: str, number: object) -> float:
    cost: float = parsed(number, Spec(float, ""), f"The --cost of {quoted(name)}")
    if not 1 / _LARGEST_COST <= cost <= _LARGEST_COST:
        limits = "above 0" if cost <= 0 else f"from {1 / _LARGEST_COST:g} to {_LARGEST_COST:g}"
        raise Error(f"The --cost of {quoted(name)} must be {limits}, not {number}.")
    return cost


@options
class FitOptions(TrainingOptions):
    save: str | None = option(str, "Store the model under this name.", metavar="NAME")
    id: str | None = option(str, "The column that names the training rows.", metavar="COL")


@options
class PredictOptions(ReadOptions):
    into: str | None = option(str, "Put the result into a new table.", metavar="TABLE")
    replace: bool = option(bool, "Let --into overwrite a table.")
    explain: bool = option(bool, "Add `because`: the voters, or the features that weighed most.")

    def check(self) -> None:
        super().check()
        if self.into is None:
            self.refuse(["replace"], "needs --into")


@options
class NeighbourOptions(ReadOptions):
    k: int | None = option(int, "How many to list for each row; by default 5.", least=1)


@options
class EvaluateOptions(ReadOptions):
    label: str | None = option(
        str, "The column with the true classes, if not named as in training.", metavar="COL"
    )

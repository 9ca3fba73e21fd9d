"""The classifiers as scikit-learn estimators.

An array holds numbers, with NaN for a missing one. A data frame is read as `Database.fit` reads it.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Self

import numpy as np

from sqlmine.classify.kept import Array, KeptModel
from sqlmine.messages import Error, counted, folded, listed, quoted
from sqlmine.options.classifiers import KNN, Method, NaiveBayes, Parzen, checked_cost

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import _safe_indexing, assert_all_finite, check_consistent_length
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data
except ImportError as error:
    raise ImportError("sqlmine.sklearn needs scikit-learn: pip install scikit-learn") from error

__all__ = ["KNNClassifier", "NaiveBayesClassifier", "ParzenClassifier"]

Costs = Mapping[Any, float] | None
_NEIGHBOURS_OF_A_WINDOW = 5


class EstimatorError(Error, ValueError):
    """Both what sqlmine raises, and what scikit-learn expects."""


@contextmanager
def _as_estimator_errors() -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise EstimatorError(str(error)) from error


class _Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    _kind: ClassVar[type[Method]]

    @_as_estimator_errors()
    def fit(self, X: Any, y: Any) -> Self:
        """Afterwards `method_` holds the settings, with any that leave-one-out chose."""
        settings = self.get_params()
        costs = settings.pop("costs")
        validate_data(self, X, y, skip_check_array=True)
        columns = self._columns(X, reset=True, dtype=np.float64)
        classes, labels = _numbered(y)
        check_consistent_length(X, labels)
        self._column_names = _names_of(X)
        names = self._feature_names()
        kept = KeptModel(
            self._kind(**settings),
            dict(zip(names, columns, strict=True)),
            labels,
            categories=[names[place] for place in _category_places(X)],
            costs=_costs_by_number(costs, classes),
        )
        self.method_, self.classes_, self._kept = kept.model.method, classes, kept
        return self

    @_as_estimator_errors()
    def predict(self, X: Any) -> Array:
        columns = self._new_columns(X)
        numbers, _ = self._kept.scores(columns)
        return np.asarray(self.classes_[numbers])

    @_as_estimator_errors()
    def predict_proba(self, X: Any) -> Array:
        """A column for each of `classes_`. Costs change the prediction, but not these."""
        columns = self._new_columns(X)
        return self._kept.scores(columns)[1]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_kept")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of sqlmine 0.1 lacks the newer settings, and has its rows in `_training`."""
        state = type(self)().get_params() | {"_column_names": []} | state
        if training := dict(state.pop("_training", {})):
            labels = training.pop("label")
            state["_kept"] = KeptModel(state["method_"], training, labels)
        super().__setstate__(state)

    def _new_columns(self, X: Any) -> list[Array]:
        check_is_fitted(self)
        are_numbers = all(each.dtype == np.float64 for each in self._kept.features.values())
        columns = self._columns(X, reset=False, dtype=np.float64 if are_numbers else object)
        # Before version 1.9, scikit-learn does not check the names of a Polars frame.
        if self._column_names and _names_of(X) not in ([], self._column_names):
            raise Error(
                f"The feature names should match those of fit: {listed(self._column_names)}."
            )
        return columns

    def _columns(self, X: Any, *, reset: bool, dtype: type) -> list[Array]:
        """A copy of each column. `dtype` is for an array; a frame's columns keep their own."""
        if _is_frame(X):
            validate_data(self, X, reset=reset, skip_check_array=True)
            series = (_safe_indexing(X, place, axis=1) for place in range(X.shape[1]))
            return [np.asarray(each).copy() for each in series]
        matrix = validate_data(self, X, reset=reset, dtype=dtype, ensure_all_finite="allow-nan")
        return list(matrix.T.copy())

    def _feature_names(self) -> list[str]:
        """The frame's own, which messages then use, if SQL can tell them apart."""
        names = self._column_names
        if len({folded(name) for name in names if name.strip()}) == self.n_features_in_:
            return names
        return [f"x{place}" for place in range(self.n_features_in_)]


def _is_frame(X: Any) -> bool:
    return all(hasattr(X, name) for name in ("shape", "columns", "dtypes"))


def _names_of(X: Any) -> list[str]:
    names = list(X.columns) if _is_frame(X) else []
    return names if all(isinstance(name, str) for name in names) else []


def _category_places(X: Any) -> list[int]:
    """The columns whose type makes them categories, even if their values look like numbers."""
    kinds = [str(kind).lower() for kind in X.dtypes] if _is_frame(X) else []
    return [place for place, kind in enumerate(kinds) if kind.startswith(("categor", "enum"))]


def _numbered(y: Any) -> tuple[Array, Array]:
    """The classes in order, and each row's place among them."""
    y = column_or_1d(y, warn=True)
    assert_all_finite(y, input_name="y")
    check_classification_targets(y)
    return np.unique(y, return_inverse=True)


def _costs_by_number(costs: Costs, classes: Array) -> dict[int, float]:
    if costs is None:
        return {}
    if not isinstance(costs, Mapping):
        raise Error(f'Give costs as a dict, such as {{"fraud": 20}}, not {costs!r}.')
    known = classes.tolist()
    for label in costs:
        if label not in known:
            raise Error(f"costs names {quoted(label)}, but the classes are {listed(known)}.")
    return {known.index(label): checked_cost(str(label), cost) for label, cost in costs.items()}


class _NeighbourClassifier(_Classifier):
    @_as_estimator_errors()
    def kneighbors(
        self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[Array, Array] | Array:
        """The distances of each row's nearest training rows, and their places from 0.

        With no X, the rows are the training rows, and none is its own neighbour. `n_neighbors`
        is by default the model's k, or else 5. Distances are measured after scaling.
        """
        check_is_fitted(self)
        k = n_neighbors
        if k is None:
            k = getattr(self.method_, "k", None) or _NEIGHBOURS_OF_A_WINDOW
        most = len(self._kept.labels) - (1 if X is None else 0)
        if not isinstance(k, int | np.integer) or not 1 <= k <= most:
            rows = counted(most, "other row" if X is None else "training row")
            raise Error(f"n_neighbors must be a whole number from 1 up to the {rows}, not {k!r}.")
        if X is None:
            distances, places = self._kept.own_neighbours(int(k))
        else:
            distances, places = self._kept.neighbours(self._new_columns(X), int(k))
        return (distances, places) if return_distance else places


class KNNClassifier(_NeighbourClassifier):
    """k nearest neighbours, with the settings of `sqlmine.KNN`.

    With no k, leave-one-out chooses it, and also `weights` unless those are given.
    """

    _kind = KNN

    def __init__(
        self,
        k: int | None = None,
        *,
        weights: str | None = None,
        decay: float = KNN.decay,
        prior: str = KNN.prior,
        metric: str = KNN.metric,
        scale: str = KNN.scale,
        costs: Costs = None,
    ) -> None:
        self.k, self.weights, self.decay, self.prior = k, weights, decay, prior
        self.metric, self.scale, self.costs = metric, scale, costs


class ParzenClassifier(_NeighbourClassifier):
    """A Parzen window, with the settings of `sqlmine.Parzen`."""

    _kind = Parzen

    def __init__(
        self,
        h: float | None = None,
        *,
        k: int | None = None,
        kernel: str = Parzen.kernel,
        prior: str = Parzen.prior,
        metric: str = Parzen.metric,
        scale: str = Parzen.scale,
        costs: Costs = None,
    ) -> None:
        self.h, self.k, self.kernel, self.prior = h, k, kernel, prior
        self.metric, self.scale, self.costs = metric, scale, costs


class NaiveBayesClassifier(_Classifier):
    """Naive Bayes, with the settings of `sqlmine.NaiveBayes`."""

    _kind = NaiveBayes

    def __init__(
        self,
        alpha: float = NaiveBayes.alpha,
        *,
        text: str | Sequence[str] = (),
        density: str = NaiveBayes.density,
        prior: str = NaiveBayes.prior,
        costs: Costs = None,
    ) -> None:
        self.alpha, self.text, self.density = alpha, text, density
        self.prior, self.costs = prior, costs

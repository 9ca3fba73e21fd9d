"""The classifiers as scikit-learn estimators. Every feature is a number; NaN is a missing one."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from sqlmine.classify.model import Model
from sqlmine.database import Database, connect
from sqlmine.messages import Error
from sqlmine.options.classifiers import KNN, Method, NaiveBayes, Parzen

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("sqlmine.sklearn needs scikit-learn: pip install scikit-learn") from error

__all__ = ["KNNClassifier", "NaiveBayesClassifier", "ParzenClassifier"]

Array = NDArray[Any]
_NUMBERS: dict[str, Any] = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


class EstimatorError(Error, ValueError):
    """Both what sqlmine raises, and what scikit-learn expects."""


class _Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """It keeps its training rows and no connection, so that it can be cloned and pickled."""

    _kind: ClassVar[type[Method]]

    def fit(self, X: Any, y: Any) -> Self:
        """Afterwards `method_` holds the settings, with any k or h that leave-one-out chose."""
        X, y = validate_data(self, X, y, **_NUMBERS)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        self._training = _columns(X) | {"label": labels}
        try:
            with connect() as db:
                self.method_ = self._fitted(db, self._kind(**self.get_params())).method
        except Error as error:
            raise EstimatorError(str(error)) from error
        return self

    def predict(self, X: Any) -> Array:
        classes, _ = self._scores(X)
        return np.asarray(self.classes_[classes])

    def predict_proba(self, X: Any) -> Array:
        return self._scores(X)[1]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _fitted(self, db: Database, method: Method) -> Model:
        features = [name for name in self._training if name != "label"]
        return db.fit(method, self._training, label="label", features=features)

    def _scores(self, X: Any) -> tuple[Array, Array]:
        check_is_fitted(self)
        rows = _columns(validate_data(self, X, reset=False, **_NUMBERS))
        with connect() as db:
            columns = self._fitted(db, self.method_).predict(rows).relation.fetchnumpy()
        # An estimator cannot answer NULL, so a row with no votes gets the classes' shares.
        prior = np.bincount(self._training["label"]) / len(self._training["label"])
        shares = [np.ma.filled(columns[f"p_{number}"], p) for number, p in enumerate(prior)]
        return np.ma.filled(columns["predicted"], prior.argmax()), np.column_stack(shares)


def _columns(matrix: Array) -> dict[str, Array]:
    return {f"x{index}": column for index, column in enumerate(matrix.T.copy())}


class KNNClassifier(_Classifier):
    """k nearest neighbours, with the settings of `sqlmine.KNN`."""

    _kind = KNN

    def __init__(
        self,
        k: int | None = None,
        *,
        weights: str = KNN.weights,
        decay: float = KNN.decay,
        metric: str = KNN.metric,
        scale: str = KNN.scale,
    ) -> None:
        self.k, self.weights, self.decay = k, weights, decay
        self.metric, self.scale = metric, scale


class ParzenClassifier(_Classifier):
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
    ) -> None:
        self.h, self.k, self.kernel, self.prior = h, k, kernel, prior
        self.metric, self.scale = metric, scale


class NaiveBayesClassifier(_Classifier):
    """Naive Bayes, with the settings of `sqlmine.NaiveBayes` for numbers."""

    _kind = NaiveBayes

    def __init__(
        self,
        alpha: float = NaiveBayes.alpha,
        *,
        density: str = NaiveBayes.density,
        prior: str = NaiveBayes.prior,
    ) -> None:
        self.alpha, self.density, self.prior = alpha, density, prior

import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from sqlmine.sklearn import KNNClassifier, NaiveBayesClassifier, ParzenClassifier

ESTIMATORS = [KNNClassifier(), ParzenClassifier(), NaiveBayesClassifier()]


@parametrize_with_checks(ESTIMATORS)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_in_a_pipeline_under_cross_validation(estimator):
    pipeline = make_pipeline(StandardScaler(), PCA(3), estimator)

    assert cross_val_score(pipeline, *load_wine(return_X_y=True), cv=3).mean() > 0.9


def test_an_empty_window_gives_the_commonest_class():
    model = ParzenClassifier(0.1, kernel="rectangular").fit([[0], [1], [2]], ["a", "b", "b"])

    assert model.predict([[0], [50]]).tolist() == ["a", "b"]
    assert model.predict_proba([[50]])[0] == pytest.approx([1 / 3, 2 / 3])

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import CategoricalNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import sqlmine
from sqlmine import KNN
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


@pytest.fixture(scope="module")
def columns():
    """Seeded columns of each kind, all of which say something of the last one."""
    random = np.random.default_rng(0)
    won = random.random(60) < 0.4
    hint = won ^ (random.random((3, 60)) < 0.25)
    return {
        "size": [None, *(random.normal(won[1:], 1).tolist())],
        "town": [None, *np.where(hint[0], "Ayr", "Ely")[1:].tolist()],
        "zone": np.where(hint[1], random.choice(["1", "30"], 60), "2").tolist(),
        "member": [*hint[2][1:].tolist(), None],
        "embedding": random.normal(won[:, np.newaxis], 1, (60, 3)).tolist(),
        "result": np.where(won, "won", "lost").tolist(),
    }


def in_pandas(columns):
    frame = pd.DataFrame(columns, index=range(60, 0, -1))
    frame["embedding"] = frame["embedding"].map(np.array)
    return frame.astype({"zone": int, "member": "boolean"}).astype({"zone": "category"})


def in_polars(columns):
    return pl.DataFrame(columns).cast({"zone": pl.Categorical})


def in_polars_with_fixed_types(columns):
    types = {"zone": pl.Enum(["1", "2", "30"]), "embedding": pl.Array(pl.Float64, 3)}
    return pl.DataFrame(columns).cast(types)


@pytest.mark.parametrize("as_frame", [in_pandas, in_polars, in_polars_with_fixed_types])
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_a_frame_gives_what_the_same_table_would(db, columns, estimator, as_frame):
    frame = as_frame(columns)
    features = frame[list(columns)[:-1]]

    fitted = clone(estimator).fit(features, frame["result"])

    model = db.fit(fitted.method_, columns, label="result", categories="zone")
    expected = model.predict(columns).to_pandas()
    assert fitted.predict(features).tolist() == expected["predicted"].tolist()
    assert_allclose(fitted.predict_proba(features), expected[["p_lost", "p_won"]])
    for row in (0, 1, 59):
        assert_allclose(
            fitted.predict_proba(features[row : row + 1])[0],
            expected.loc[row, ["p_lost", "p_won"]].tolist(),
        )
    with pytest.raises(ValueError, match="feature names should match"):
        fitted.predict(features[list(features.columns)[::-1]])
    if as_frame is in_pandas:
        assert fitted.feature_names_in_.tolist() == list(columns)[:-1]


def test_text_columns_equal_scikit_learns_categories(columns):
    frame = pd.DataFrame(columns)[1:]
    features = frame[["town", "zone"]].astype({"zone": "category"})
    theirs = make_pipeline(OrdinalEncoder(), CategoricalNB()).fit(features, frame["result"])

    ours = NaiveBayesClassifier().fit(features, frame["result"])

    assert_allclose(ours.predict_proba(features), theirs.predict_proba(features))


def test_words_equal_scikit_learns_counts():
    mail = pd.DataFrame({"body": ["win cash now", "lunch at noon", "cash cash prize", "see you"]})
    labels = [True, False, True, False]
    theirs = make_pipeline(CountVectorizer(), MultinomialNB()).fit(mail["body"], labels)

    ours = NaiveBayesClassifier(text="body").fit(mail, labels)

    assert_allclose(ours.predict_proba(mail), theirs.predict_proba(mail["body"]))


@pytest.mark.parametrize(
    "names", [["y", "predicted"], ["p_0", "label"], ["a", "A"], ["", "id"], [0, 1], ['"', "a.b"]]
)
def test_any_column_names_serve(names):
    frame = pd.DataFrame([[0, 0], [0, 9], [9, 0]], columns=names)

    assert KNNClassifier(1).fit(frame, ["a", "b", "c"]).predict(frame).tolist() == ["a", "b", "c"]


def test_a_model_of_a_frame_takes_plain_rows_too():
    model = KNNClassifier(1).fit(pd.DataFrame([["Ayr", 1], ["Ely", 1]]), [7, 8])

    assert model.predict([["Ely", 1.0], ["Ayr", np.nan]]).tolist() == [8, 7]


def test_a_search_over_settings_takes_a_frame(columns):
    frame = in_pandas(columns)
    search = GridSearchCV(KNNClassifier(), {"k": [1, 9]}, cv=2, scoring="roc_auc")

    search.fit(frame.drop(columns="result"), frame["result"])

    assert search.best_estimator_.method_.k == 9
    assert search.best_score_ > 0.8


@pytest.mark.parametrize(
    "estimator", [KNNClassifier(7), ParzenClassifier(1), NaiveBayesClassifier()]
)
def test_costs_move_the_prediction_and_not_the_probabilities(columns, estimator):
    rows, labels = np.array(columns["embedding"]), np.where(np.arange(60) % 3, 5, -2)
    plain = clone(estimator).fit(rows, labels)

    wary = clone(estimator).set_params(costs={-2: 2.3}).fit(rows, labels)

    chances = plain.predict_proba(rows)
    assert_allclose(wary.predict_proba(rows), chances)
    assert_array_equal(wary.predict(rows), np.where(2.3 * chances[:, 0] > chances[:, 1], -2, 5))
    assert (wary.predict(rows) != plain.predict(rows)).any()


def test_an_empty_window_heeds_the_costs():
    model = ParzenClassifier(0.1, kernel="rectangular", costs={"a": 3})

    assert model.fit([[0], [1], [2]], ["a", "b", "b"]).predict([[50]]).tolist() == ["a"]


def test_equal_priors_favour_the_rare_class():
    model = KNNClassifier(3, prior="uniform").fit([[0], [1], [2], [8], [9]], list("abbbb"))

    assert_allclose(model.predict_proba([[0]]), [[2 / 3, 1 / 3]])


@pytest.mark.parametrize("weights", [None, "uniform", "rank"])
def test_the_weighting_is_chosen_unless_it_is_given(db, weights):
    wines = load_wine(as_frame=True)

    fitted = KNNClassifier(weights=weights, scale="none").fit(wines.data, wines.target)

    model = db.fit("knn", wines.frame, label="target", weights=weights, scale="none")
    assert fitted.method_ == model.method
    assert (fitted.method_.weights == "uniform") == (weights == "uniform")


@pytest.mark.parametrize(
    ("settings", "labels", "message"),
    [
        ({"costs": {"c": 2}}, "abb", 'costs names "c", but the classes are "a".* "b"'),
        ({"costs": {"b": 0}}, "abb", 'cost of "b" must be above 0'),
        ({"costs": [1, 2]}, "abb", "Give costs as a dict"),
        ({"metric": "euclid"}, "abb", "euclid"),
        ({}, "ab", "inconsistent numbers of samples"),
        ({}, [1, 2, np.nan], "y contains NaN"),
    ],
)
def test_a_bad_request_names_its_cause_and_fits_nothing(settings, labels, message):
    model, frame = KNNClassifier(1, **settings), pd.DataFrame({"x": [1, 2, 3]})

    with pytest.raises(ValueError, match=message):
        model.fit(frame, list(labels))
    with pytest.raises(NotFittedError):
        model.predict(frame)


def test_a_fault_names_the_frames_column_and_row():
    frame = pd.DataFrame({"embedding": [[1, 2], [3, 4], [5]]})

    with pytest.raises(ValueError, match='"embedding" has 1 number in row 3'):
        KNNClassifier(1).fit(frame, [0, 1, 1])


@pytest.fixture
def fits(monkeypatch):
    """The database and the method of each fit."""
    made, fit = [], sqlmine.Database.fit

    def recording(db, method, *arguments, **options):
        made.append((db, method))
        return fit(db, method, *arguments, **options)

    monkeypatch.setattr(sqlmine.Database, "fit", recording)
    return made


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_it_fits_once_and_an_unpickled_one_once_more(fits, columns, estimator):
    frame = in_pandas(columns)
    labels = frame.pop("result")
    fitted = clone(estimator).fit(frame, labels)
    chances = fitted.predict_proba(frame)
    fitted.predict(frame)

    copy = pickle.loads(pickle.dumps(fitted))

    assert len(fits) == 1
    assert_allclose(copy.predict_proba(frame), chances)
    assert_array_equal(copy.predict(frame), fitted.predict(frame))
    assert [method for _, method in fits[1:]] == [fitted.method_]


def test_changing_the_frame_afterwards_changes_no_model():
    frame = pd.DataFrame({"x": [0.0, 9.0]})
    model = NaiveBayesClassifier().fit(frame, ["low", "high"])

    frame.iloc[:, 0] = [9.0, 0.0]

    assert pickle.loads(pickle.dumps(model)).predict(frame).tolist() == ["high", "low"]


def test_the_database_does_not_grow_and_goes_with_its_model(fits):
    model = KNNClassifier(1).fit([[0], [1]], [0, 1]).fit([[0], [1]], [1, 0])
    [(first, _), (second, _)] = fits
    sizes = set()

    for _ in range(3):
        model.predict([[0]])
        sizes.add(len(second.sql("SHOW ALL TABLES")))

    assert len(sizes) == 1
    assert (first.engine.is_closed, second.engine.is_closed) == (True, False)
    del model
    assert second.engine.is_closed


def test_threads_may_share_an_estimator():
    rows = np.arange(8.0)[:, np.newaxis]
    model = KNNClassifier(1).fit(rows, np.arange(8) % 4)

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda row: model.predict([row])[0], rows))

    assert answers == [0, 1, 2, 3] * 2


def test_a_pickle_of_the_first_release_predicts():
    settings = {"k": 1, "weights": "uniform", "decay": 0.9, "metric": "euclidean", "scale": "none"}
    model = KNNClassifier.__new__(KNNClassifier)

    model.__setstate__(
        settings
        | {"n_features_in_": 1, "classes_": np.array(["a", "b"]), "method_": KNN(**settings)}
        | {"_training": {"x0": np.array([0.0, 9.0]), "label": np.array([0, 1])}}
    )

    assert model.predict([[8], [1]]).tolist() == ["b", "a"]
    assert clone(model).costs is None


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize("count", [None, 1, 12])
def test_kneighbors_equals_scikit_learns(columns, metric, count):
    rows, labels = np.array(columns["embedding"]), columns["result"]
    theirs = KNeighborsClassifier(4, metric=metric).fit(rows[:40], labels[:40])

    ours = KNNClassifier(4, metric=metric, scale="none").fit(rows[:40], labels[:40])

    for queries in (rows[40:], None):
        distances, places = theirs.kneighbors(queries, count)
        assert_allclose(ours.kneighbors(queries, count)[0], distances, atol=1e-9)
        assert_array_equal(ours.kneighbors(queries, count, return_distance=False), places)


def test_a_window_lists_five_neighbours_at_their_scaled_distances(columns):
    rows = np.array(columns["embedding"]) * [1, 10, 100]
    frame = pd.DataFrame(rows, columns=["id", "distance", "neighbour"])
    expected = NearestNeighbors().fit(StandardScaler().fit_transform(rows)).kneighbors()

    distances, places = ParzenClassifier(1).fit(frame, columns["result"]).kneighbors()

    assert_allclose(distances, expected[0])
    assert_array_equal(places, expected[1])


def test_a_row_is_not_its_own_neighbour_but_its_copies_are():
    model = KNNClassifier(2).fit([[0], [0], [0], [0], [5]], list("ababa"))

    assert model.kneighbors()[1].tolist() == [[1, 2], [0, 2], [0, 1], [0, 1], [0, 1]]


@pytest.mark.parametrize(("rows", "count"), [(None, 3), ([[0]], 4), ([[0]], 0), ([[0]], 1.5)])
def test_kneighbors_refuses_a_count_that_it_cannot_give(rows, count):
    model = KNNClassifier(1).fit([[0], [1], [2]], list("abb"))

    with pytest.raises(ValueError, match="n_neighbors must be a whole number from 1 up to"):
        model.kneighbors(rows, count)


def test_kneighbors_names_a_row_that_has_no_values():
    model = KNNClassifier(1).fit([[0], [1], [2]], list("abb"))

    with pytest.raises(ValueError, match="Row 2 has only missing values"):
        model.kneighbors([[0], [np.nan], [2]])

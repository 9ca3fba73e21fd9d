"""Classifiers against scikit-learn, FAISS and SciPy: fetch, fit and predict."""

from functools import partial

import duckdb
import faiss
import numpy as np
import pandas as pd
from scipy.spatial import cKDTree
from sklearn import naive_bayes, neighbors
from sklearn.datasets import load_iris
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, LeaveOneOut
from sklearn.preprocessing import OrdinalEncoder

import sqlmine
from sqlmine import KNN, NaiveBayes, Parzen
from tests.benchmarks.harness import measure, row, summary, table, versus
from tests.benchmarks.rules import opening
from tests.benchmarks.workloads import PUBLIC_SAMPLES, available, database

K = 5


def fetched(connection, part):
    columns = connection.execute(f"FROM {part}").fetchnumpy()
    labels = columns.pop("label")
    return np.column_stack(list(columns.values())), labels


def ours(path, method):
    def job(db):
        result = db.fit(method, "train", label="label").predict("test")
        result.limit(100).rows()
        return result

    def labels(result):
        return np.ma.filled(result.relation.select("predicted").fetchnumpy()["predicted"], -1)

    return measure(opening(path), job, labels)


def peer(path, classify, **limits):
    """`classify` takes the training features, their labels, and the features to label."""

    def job(connection):
        return classify(*fetched(connection, "train"), fetched(connection, "test")[0])

    return measure(partial(duckdb.connect, path, read_only=True), job, np.asarray, **limits)


def mostly_equal(theirs, ours):
    """The peers break ties by the order of rows."""
    return np.mean(theirs == ours) > 0.97


def faster_algorithm(path, estimator, **settings):
    """The second algorithm gets no longer than the first one took."""
    best = None
    with duckdb.connect(path, read_only=True) as connection:
        is_wide = len(connection.table("train").columns) > 12
    for algorithm in ("brute", "kd_tree") if is_wide else ("kd_tree", "brute"):
        model = estimator(algorithm=algorithm, n_jobs=-1, **settings)
        limits = {"limit": min(60, 2 + 2 * best.seconds)} if best else {}
        timing = peer(path, lambda x, y, new, model=model: model.fit(x, y).predict(new), **limits)
        best = min(filter(None, [best, timing]), key=lambda each: each.seconds, default=None)
    return best


def majority(labels):
    return (labels[:, :, None] == np.arange(labels.max() + 1)).sum(axis=1).argmax(axis=1)


def with_faiss(x, y, new):
    index = faiss.IndexFlatL2(x.shape[1])
    index.add(x.astype(np.float32))
    return majority(y[index.search(new.astype(np.float32), K)[1]])


def with_ckdtree(x, y, new):
    return majority(y[cKDTree(x).query(new, K, workers=-1)[1]])


def knn(folder):
    table("kNN, k = 5", "data", "sqlmine", "scikit-learn", "FAISS, exact", "cKDTree")
    pairs = {"scikit-learn": [], "FAISS": [], "cKDTree": []}
    for name in available(*PUBLIC_SAMPLES, "clusters_1M_8", "clusters_200k_64"):
        path = database(folder, name)
        mine = ours(path, KNN(K, scale="none"))
        peers = [faster_algorithm(path, neighbors.KNeighborsClassifier, n_neighbors=K)]
        peers += [peer(path, with_faiss), peer(path, with_ckdtree)]
        row(name, mine, *(versus(each, mine, mostly_equal) for each in peers))
        for timings, each in zip(pairs.values(), peers, strict=True):
            timings.append((each, mine))
    for name, timings in pairs.items():
        summary(name, timings)


def with_kernel_density(h, x, y, new):
    def log_score(label):
        density = neighbors.KernelDensity(bandwidth=h).fit(x[y == label])
        return density.score_samples(new) + np.log(np.sum(y == label))

    return np.argmax([log_score(label) for label in range(y.max() + 1)], axis=0)


def parzen(folder):
    table("Parzen windows", "data", "rectangular", "RadiusNeighbors", "Gaussian", "KernelDensity")
    widths = {
        "letter": (2, 0.3),
        "magic": (1, 0.3),
        "shuttle": (0.2, 0.05),
        "covertype_50k": (2, 0.3),
        "skin": (0.1, 0.02),
        "clusters_20k_16": (2, 0.3),
    }
    radius_pairs, density_pairs = [], []
    for name in available(*widths):
        path, (radius, h) = database(folder, name), widths[name]
        box = ours(path, Parzen(radius, kernel="rectangular", scale="none"))
        estimator = neighbors.RadiusNeighborsClassifier
        radius_pairs.append(
            (faster_algorithm(path, estimator, radius=radius, outlier_label=-1), box)
        )
        bell = ours(path, Parzen(h, scale="none"))
        density_pairs.append((peer(path, partial(with_kernel_density, h)), bell))
        cells = [versus(*each[-1], mostly_equal) for each in (radius_pairs, density_pairs)]
        row(name, box, cells[0], bell, cells[1])
    summary("RadiusNeighborsClassifier", radius_pairs)
    summary("KernelDensity", density_pairs)


def with_one_pass(x, y, _):
    near = neighbors.NearestNeighbors(n_neighbors=50, n_jobs=-1).fit(x).kneighbors()[1]
    votes = (y[near][:, :, None] == np.arange(y.max() + 1)).cumsum(axis=1, dtype=np.int8)
    return (votes.argmax(axis=2) != y[:, None]).mean(axis=0)


def leave_one_out(folder):
    def tuned(db, source):
        return db.tune(KNN(scale="none"), source, label="label", k=range(1, 51)).rows()

    def rates(rows):
        return np.array([each["error_rate"] for each in rows])

    def close(theirs, ours):
        return np.abs(theirs - ours).max() < 0.02

    table("Leave-one-out, k = 1 to 50", "data", "sqlmine", "peer", "")
    pairs = []
    for name in available("letter", "magic", "shuttle", "covertype_50k", "clusters_20k_16"):
        path = database(folder, name)
        mine = measure(opening(path), partial(tuned, source="train"), rates)
        pairs.append((peer(path, with_one_pass), mine))
        row(name, mine, "one `kneighbors` pass", versus(*pairs[-1], close))
    x, y = load_iris(return_X_y=True)
    frame = pd.DataFrame(x).add_prefix("x").assign(label=y)
    mine = measure(sqlmine.connect, partial(tuned, source=frame), rates)
    grid = {"n_neighbors": range(1, 51)}
    search = GridSearchCV(neighbors.KNeighborsClassifier(), grid, cv=LeaveOneOut(), n_jobs=-1)
    theirs = measure(
        tuple, lambda _: search.fit(x, y), lambda s: 1 - s.cv_results_["mean_test_score"]
    )
    row("iris", mine, "`GridSearchCV`", versus(theirs, mine, close))
    summary("One pass", pairs)


def with_categorical_nb(x, y, new):
    encoder = OrdinalEncoder()
    return (
        naive_bayes.CategoricalNB().fit(encoder.fit_transform(x), y).predict(encoder.transform(new))
    )


def with_multinomial_nb(x, y, new):
    words = CountVectorizer()
    model = naive_bayes.MultinomialNB().fit(words.fit_transform(x[:, 0]), y)
    return model.predict(words.transform(new[:, 0]))


def with_gaussian_nb(x, y, new):
    return naive_bayes.GaussianNB().fit(x, y).predict(new)


def bayes(folder):
    table("Naive Bayes, 3M rows", "data", "sqlmine", "peer", "")
    for name, method, title, classify in [
        ("numbers_3M", NaiveBayes(), "GaussianNB", with_gaussian_nb),
        ("categories_3M", NaiveBayes(), "CategoricalNB", with_categorical_nb),
        ("messages_3M", NaiveBayes(text="message"), "MultinomialNB", with_multinomial_nb),
    ]:
        path = database(folder, name)
        mine = ours(path, method)
        row(name, mine, f"`{title}`", versus(peer(path, classify), mine, mostly_equal))

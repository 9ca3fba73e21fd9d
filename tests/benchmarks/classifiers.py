"""Classifiers against scikit-learn, FAISS and SciPy: fetch, fit and predict."""

from functools import partial

import duckdb
import faiss
import numpy as np
import pandas as pd
from scipy.spatial import cKDTree
from sklearn import neighbors
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, LeaveOneOut

import sqlmine
from sqlmine import KNN, Parzen
from tests.benchmarks.harness import measure, row, summary, table, versus
from tests.benchmarks.rules import opening
from tests.benchmarks.workloads import MADE, PUBLIC_SAMPLES, available, database, titled

K = 5


def fetched(connection, part):
    columns = connection.execute(f"FROM {part}").fetchnumpy()
    labels = columns.pop("label")
    if "embedding" in columns:
        return np.stack(columns["embedding"]), labels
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
    pairs = {"scikit-learn": [], "FAISS": [], "cKDTree": [], "The fastest of the three": []}
    for name in available(*PUBLIC_SAMPLES, *MADE, "clusters_1M_8", "clusters_200k_64"):
        path = database(folder, name)
        mine = ours(path, KNN(K, scale="none"))
        peers = [faster_algorithm(path, neighbors.KNeighborsClassifier, n_neighbors=K)]
        # The others need only show whether they are the fastest.
        limit = min(60, 2 + 2 * peers[0].seconds, 2 + 5 * mine.seconds)
        peers += [peer(path, each, limit=limit) for each in (with_faiss, with_ckdtree)]
        row(titled(name), mine, *(versus(each, mine, mostly_equal) for each in peers))
        fastest = min(peers, key=lambda each: each.seconds)
        for timings, each in zip(pairs.values(), [*peers, fastest], strict=True):
            timings.append((each, mine))
    for name, timings in pairs.items():
        summary(name, timings)

    table("Other distances and features", "data", "sqlmine", "peer", "")
    path = database(folder, "made_100k_6")
    mine = ours(path, KNN(K, metric="manhattan", scale="none"))
    theirs = faster_algorithm(path, neighbors.KNeighborsClassifier, n_neighbors=K, p=1)
    row(
        f"{titled('made_100k_6')}, Manhattan",
        mine,
        "scikit-learn",
        versus(theirs, mine, mostly_equal),
    )
    path = database(folder, "embeddings_50k")
    mine = ours(path, KNN(K))
    row(
        titled("embeddings_50k"),
        mine,
        "FAISS, exact",
        versus(peer(path, with_faiss), mine, mostly_equal),
    )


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
        "made_60k_12": (1.5, 0.2),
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
        density_pairs.append(
            (peer(path, partial(with_kernel_density, h), limit=2 + 25 * bell.seconds), bell)
        )
        cells = [versus(*each[-1], mostly_equal) for each in (radius_pairs, density_pairs)]
        row(titled(name), box, cells[0], bell, cells[1])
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
    for name in available(
        "letter", "magic", "shuttle", "covertype_50k", "clusters_20k_16", "made_100k_6"
    ):
        path = database(folder, name)
        mine = measure(opening(path), partial(tuned, source="train"), rates)
        pairs.append((peer(path, with_one_pass), mine))
        row(titled(name), mine, "one `kneighbors` pass", versus(*pairs[-1], close))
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

"""The classifiers by brute force, a row at a time. It shares no code with the product.

A row is a tuple of numbers, text (a category) or None.
"""

import math
import re
from collections import Counter
from functools import cache
from statistics import NormalDist, fmean, pstdev

KERNELS = {
    "rectangular": lambda r: 0.5,
    "triangular": lambda r: 1 - r,
    "epanechnikov": lambda r: 0.75 * (1 - r * r),
    "quartic": lambda r: 15 / 16 * (1 - r * r) ** 2,
}


def same(a, b):
    return math.isclose(a, b, rel_tol=1e-9)


def shares(scores, classes):
    """The probability of each class; None if there are no votes."""
    total = sum(scores.values())
    return [scores.get(label, 0) / total for label in classes] if total else None


def winner(probabilities, classes):
    if probabilities is None:
        return None
    return next(
        c for c, p in zip(classes, probabilities, strict=True) if same(p, max(probabilities))
    )


class Distance:
    def __init__(self, rows, metric, scale):
        self.metric = metric
        self.axes = []
        # Rows repeat, and leave-one-out asks for each pair twice.
        self._vector, self._between = cache(self._vector), cache(self._between)
        for column in zip(*rows, strict=True):
            values = [value for value in column if value is not None]
            if isinstance(values[0], str):
                self.axes.append(None)
                continue
            origin, unit = {
                "none": (0, 1),
                "standard": (fmean(values), pstdev(values)),
                "minmax": (min(values), max(values) - min(values)),
            }[scale]
            self.axes.append((fmean(values), origin, unit or 1))

    def __call__(self, a, b):
        return self._between(*sorted((a, b), key=hash))

    def _between(self, a, b):
        if self.metric == "cosine":
            return self._cosine(self._vector(a), self._vector(b))
        gaps = [
            float(x != y)
            if axis is None
            else abs((axis[0] if x is None else x) - (axis[0] if y is None else y)) / axis[2]
            for axis, x, y in zip(self.axes, a, b, strict=True)
        ]
        return {"euclidean": math.hypot(*gaps), "manhattan": sum(gaps), "chebyshev": max(gaps)}[
            self.metric
        ]

    def _vector(self, row):
        return {
            (index, x if axis is None else "number"): 0.5**0.5
            if axis is None
            else ((axis[0] if x is None else x) - axis[1]) / axis[2]
            for index, (axis, x) in enumerate(zip(self.axes, row, strict=True))
        }

    @staticmethod
    def _cosine(u, v):
        lengths = math.hypot(*u.values()), math.hypot(*v.values())
        if not all(lengths):
            return float(any(lengths))
        half = sum((u.get(i, 0) / lengths[0] - v.get(i, 0) / lengths[1]) ** 2 for i in u | v) / 2
        return half if half > 1e-26 else 0


def knn(neighbours, k, weights, decay=0.9):
    """`neighbours` holds (distance, label)."""
    neighbours = sorted(neighbours)

    @cache
    def ranks_at(distance):
        return [r for r, (other, _) in enumerate(neighbours, 1) if same(other, distance)]

    scores = Counter()
    for distance, label in neighbours:
        ranks = ranks_at(distance)
        if ranks[0] > k:
            break
        vote = sum(decay**r if weights == "rank" else 1 for r in ranks[:k] if r <= k) / len(ranks)
        if weights.startswith("inverse"):
            power = 1 if weights == "inverse" else 2
            vote *= distance == 0 if neighbours[0][0] == 0 else distance**-power
        scores[label] += vote
    return scores


def parzen(neighbours, kernel, h=None, k=None, prior="empirical"):
    neighbours = sorted(neighbours)
    width, nearest = h or neighbours[k][0], neighbours[0][0]
    on_edge_only = h is None and (width == 0 or (kernel != "gaussian" and same(nearest, width)))
    sizes = Counter(label for _, label in neighbours)
    scores = Counter()
    for distance, label in neighbours:
        if on_edge_only:
            vote = same(distance, width)
        elif kernel == "gaussian":
            excess = 0 if same(distance, nearest) else distance**2 - nearest**2
            vote = math.exp(-excess / (2 * width**2))
        elif same(distance, width):
            vote = KERNELS[kernel](1)
        else:
            vote = KERNELS[kernel](distance / width) if distance < width else 0
        scores[label] += vote / (sizes[label] if prior == "uniform" else 1)
    return scores


def bayes(rows, labels, query, kinds, alpha, prior):
    """`kinds` says of each feature: number, category or text."""
    sizes = Counter(labels)
    logs = {label: math.log(n) if prior == "empirical" else 0 for label, n in sizes.items()}
    for index, (kind, x) in enumerate(zip(kinds, query, strict=True)):
        known = [
            (row[index], y) for row, y in zip(rows, labels, strict=True) if row[index] is not None
        ]
        if x is None or not known:
            continue
        for label in logs:
            logs[label] += (_normal if kind == "number" else _counted)(known, label, x, kind, alpha)
    return {label: math.exp(log - max(logs.values())) for label, log in logs.items()}


def kernel_density(values, labels, query):
    """Each class's prior times its density at the query, with Silverman's bandwidth."""
    scores = {}
    for label in set(labels):
        own = [value for value, y in zip(values, labels, strict=True) if y == label]
        bandwidth = 1.06 * pstdev(own) * len(own) ** -0.2
        scores[label] = sum(NormalDist(value, bandwidth).pdf(query) for value in own)
    return scores


def _normal(known, label, x, kind, alpha):
    everything = [value for value, _ in known]
    own = [value for value, y in known if y == label] or everything
    if len(set(everything)) == 1:
        return 0
    variance = max(_variance(own), _variance(everything) / 1000)
    return -(math.log(variance) + (x - fmean(own)) ** 2 / variance) / 2


def _variance(values):
    """`statistics.pvariance` works in fractions, which is too slow for refitting at every row."""
    mean = fmean(values)
    return fmean([(value - mean) ** 2 for value in values])


def _counted(known, label, x, kind, alpha):
    def tokens(value):
        return re.findall(r"\w+", value.lower()) if kind == "text" else [value]

    seen = {token for value, _ in known for token in tokens(value)}
    own = Counter(token for value, y in known if y == label for token in tokens(value))
    total = own.total() + alpha * len(seen)
    return sum(math.log((own[token] + alpha) / total) for token in tokens(x) if token in seen)

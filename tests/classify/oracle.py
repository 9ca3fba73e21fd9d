"""The classifiers by brute force, a row at a time. It shares no code with the product.

A row is a tuple of numbers, text (a category) or None.
"""

import math
from collections import Counter
from functools import cache
from statistics import fmean, median, pstdev, quantiles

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


def _robust_spread(values):
    if len(set(values)) == 1:
        return 0
    low, middle, high = quantiles(values, method="inclusive")
    return high - low or median(abs(value - middle) for value in values if value != middle)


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
                "robust": (median(values), _robust_spread(values)),
                "minmax": (min(values), max(values) - min(values)),
            }[scale]
            self.axes.append((fmean(values), origin, unit or math.inf))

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


def knn(neighbours, k, weights, prior="empirical", decay=0.9):
    """`neighbours` holds (distance, label)."""
    neighbours = sorted(neighbours)

    @cache
    def ranks_at(distance):
        return [r for r, (other, _) in enumerate(neighbours, 1) if same(other, distance)]

    scores, sizes = Counter(), Counter(label for _, label in neighbours)
    for distance, label in neighbours:
        ranks = ranks_at(distance)
        if ranks[0] > k:
            break
        vote = sum(decay**r if weights == "rank" else 1 for r in ranks[:k] if r <= k) / len(ranks)
        if weights.startswith("inverse"):
            power = 1 if weights == "inverse" else 2
            vote *= distance == 0 if neighbours[0][0] == 0 else distance**-power
        scores[label] += vote / (sizes[label] if prior == "uniform" else 1)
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

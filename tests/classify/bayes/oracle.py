"""Naive Bayes by brute force, a row at a time. It shares no code with the product.

A row is a tuple of numbers, text or None. Each function gives a log score for each class.
"""

import math
import re
from collections import Counter
from itertools import pairwise
from statistics import fmean


def floor_of(values):
    """The variance of rounding to the smallest gap."""
    distinct = sorted({value for value in values if value is not None})
    return min((b - a for a, b in pairwise(distinct)), default=0) ** 2 / 12


def normal(floor):
    def log_likelihood(known, label, x):
        everything = [value for value, _ in known]
        own = [value for value, y in known if y == label] or everything
        if len(set(everything)) == 1:
            return 0
        mean = fmean(own)
        variance = max(fmean([(value - mean) ** 2 for value in own]), floor)
        return -(math.log(variance) + (x - mean) ** 2 / variance) / 2

    return log_likelihood


def kernel(bandwidths):
    def log_likelihood(known, label, x):
        width = bandwidths[label]
        kernels = [math.exp(-(((x - value) / width) ** 2) / 2) for value, y in known if y == label]
        return math.log(fmean(kernels) + 1e-300) - math.log(width)

    return log_likelihood


def counted(alpha, is_text=False):
    def tokens(value):
        return re.findall(r"\w+", value.lower()) if is_text else [value]

    def log_likelihood(known, label, x):
        seen = {token for value, _ in known for token in tokens(value)}
        own = Counter(token for value, y in known if y == label for token in tokens(value))
        total = own.total() + alpha * len(seen)
        return sum(math.log((own[token] + alpha) / total) for token in tokens(x) if token in seen)

    return log_likelihood


def shares(rows, labels, query, likelihoods, classes="abc", prior="empirical"):
    """The probability of each class. `likelihoods` has one of the above for each feature."""
    logs = {
        label: math.log(n) if prior == "empirical" else 0 for label, n in Counter(labels).items()
    }
    for index, (likelihood, x) in enumerate(zip(likelihoods, query, strict=True)):
        pairs = zip(rows, labels, strict=True)
        known = [(row[index], y) for row, y in pairs if row[index] is not None]
        if x is not None and known:
            for label in logs:
                logs[label] += likelihood(known, label, x)
    odds = {label: math.exp(log - max(logs.values())) for label, log in logs.items()}
    return [odds.get(label, 0) / sum(odds.values()) for label in classes]


def refitted(rows, labels, groups, likelihoods, **settings):
    """`shares` for each row, from the rows of the other groups."""
    found = []
    for row, group in zip(rows, groups, strict=True):
        others = [n for n, other in enumerate(groups) if other != group]
        rest = [rows[n] for n in others], [labels[n] for n in others]
        found.append(shares(*rest, row, likelihoods, **settings))
    return found


def decision(probabilities, costs=None):
    """The number of the first class with the highest cost × probability."""
    merits = [p * (costs[n] if costs else 1) for n, p in enumerate(probabilities)]
    return next(n for n, merit in enumerate(merits) if math.isclose(merit, max(merits)))

"""Reads a product hierarchy. A group is known by its path: its name, and the names above it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlmine import sources
from sqlmine.engine import Engine, Relation, Table
from sqlmine.messages import Error, listed, quoted
from sqlmine.options.reading import ReadOptions
from sqlmine.store import Store

Path = tuple[str | None, ...]
"""Names from some level up to the top. An empty cell is None."""


def read_taxonomy(store: Store, source: Any) -> Table:
    """item, is_group, ancestor: each item and group, with the label of each group above it."""
    engine = store.engine
    taxonomy = sources.read(store, source, sources.Request(ReadOptions(), verbatim="all"))
    levels = len(taxonomy.columns) - 1
    if levels < 1:
        raise Error("A --taxonomy needs a column of items and at least one column of parents.")
    placed = engine.create("baskets/placed", taxonomy=taxonomy, columns=list(taxonomy.columns))
    for item, *parents in engine.fetch("baskets/two_parents", placed=placed, levels=levels):
        raise Error(f"In the taxonomy, {quoted(item)} has two parents: {listed(parents)}.")

    # Items are many, so they stay in the engine. Their paths are few.
    columns = ", ".join(f"level_{level}" for level in range(1, levels + 1))
    rows = engine.rows(f"SELECT DISTINCT path, {columns} FROM {placed}")
    paths = _completed({number: tuple(names) for number, *names in rows}, levels)
    labels = _labels(paths.values(), levels)
    if not labels:
        raise Error("The --taxonomy names no parents: only its first column is filled in.")
    return engine.create("baskets/ancestry", placed=placed, groups=_groups(engine, paths, labels))


def _completed(paths: Mapping[int, Path], levels: int) -> dict[int, Path]:
    """Fill in the empty cells above a group, where other rows leave just one way to."""
    completed = dict(paths)
    for level in reversed(range(levels - 1)):
        whole = {
            group: _fullest(group, namesakes)
            for namesakes in _namesakes(completed.values(), level)
            for group in namesakes
        }
        for number, path in completed.items():
            group = path[level:]
            completed[number] = path[:level] + whole.get(group, group)
    return completed


def _namesakes(paths: Iterable[Path], level: int) -> Iterable[set[Path]]:
    """The groups of one level, in sets that share a name."""
    by_name = defaultdict(set)
    for path in paths:
        if path[level] is not None:
            by_name[path[level]].add(path[level:])
    return by_name.values()


def _fullest(group: Path, namesakes: Collection[Path]) -> Path:
    if None not in group:
        return group
    fitting = [other for other in namesakes if _fits(group, other)]
    fullest = min(fitting, key=lambda other: other.count(None))
    return fullest if all(_fits(other, fullest) for other in fitting) else group


def _fits(partial: Path, whole: Path) -> bool:
    return all(name in (None, other) for name, other in zip(partial, whole, strict=True))


def _labels(paths: Collection[Path], levels: int) -> dict[Path, str]:
    """A group's name, a * for each level up, and as many parents as tell it from its namesakes."""
    labels = {}
    for level in range(levels):
        for namesakes in _namesakes(paths, level):
            for group, parents in _telling_parents(namesakes).items():
                suffix = f" ({', '.join(parents)})" if parents else ""
                labels[group] = f"{group[0]}{'*' * (level + 1)}{suffix}"
    if clashes := [label for label, groups in Counter(labels.values()).items() if groups > 1]:
        raise Error(f"Two groups of the taxonomy would both be {quoted(min(clashes))}. Rename one.")
    return labels


def _telling_parents(namesakes: Collection[Path]) -> dict[Path, tuple[str, ...]]:
    """For each group, the fewest names above it that no namesake has too."""
    above = {group: tuple(filter(None, group[1:])) for group in namesakes}
    starts = Counter(names[:depth] for names in above.values() for depth in range(len(names) + 1))
    telling = {}
    for group, names in above.items():
        own_starts = (names[:depth] for depth in range(len(names)) if starts[names[:depth]] == 1)
        telling[group] = next(own_starts, names)
    return telling


def _groups(engine: Engine, paths: Mapping[int, Path], labels: Mapping[Path, str]) -> Relation:
    """path, level, label: the groups along each path."""
    import numpy as np  # It is slow to import, and most mining needs none.

    rows = [
        (number, level, labels[path[level:]])
        for number, path in paths.items()
        for level, name in enumerate(path)
        if name is not None
    ]
    path, level, label = zip(*rows, strict=True)
    return engine.register(
        {"path": np.array(path), "level": np.array(level), "label": np.array(label, dtype=object)}
    )

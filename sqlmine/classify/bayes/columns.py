"""The columns that give evidence: the features, with each vector taken apart into its numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlmine.classify.bayes.scales import Scale
from sqlmine.classify.samples import refuse_infinite
from sqlmine.classify.schema import LARGEST, Kind, Schema
from sqlmine.engine import Engine, Relation


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    feature: int
    """The index of the feature that it is read from."""
    place: int | None = None
    """In a vector, from 1."""


def columns_of(schema: Schema) -> dict[int, Column]:
    """By index. A feature keeps its own, and the numbers of vectors follow all the features."""
    whole, numbers = {}, []
    for index, (name, kind) in enumerate(schema.features.items()):
        if kind == "vector":
            places = range(1, schema.widths[name] + 1)
            numbers += [Column(f"{name}[{place}]", "number", index, place) for place in places]
        else:
            whole[index] = Column(name, kind, index)
    return whole | dict(enumerate(numbers, len(schema.features)))


def in_columns(
    engine: Engine,
    rows: Relation,
    kept: Sequence[str],
    columns: Mapping[int, Column],
    scales: Mapping[int, Scale] | None = None,
) -> Relation:
    """From rows of features: the `kept` columns, and one for each of `columns`, on its scale."""
    return engine.query("bayes/columns", rows=rows, kept=kept, columns=columns, scales=scales or {})


def refuse_too_large(engine: Engine, rows: Relation, columns: Mapping[int, Column]) -> None:
    """As `refuse_infinite`, with one pass over rows that are all in order."""
    numbers = {i: each.name for i, each in columns.items() if each.kind in ("number", "flag")}
    sizes = ", ".join(f"abs(f{index})" for index in numbers)
    if numbers and engine.rows(
        rows.select("1", f"WHERE greatest(0, {sizes}) > {LARGEST} LIMIT 1").query
    ):
        refuse_infinite(engine, rows, numbers)

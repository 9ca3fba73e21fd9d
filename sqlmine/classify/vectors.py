"""A column of lists of numbers, such as embeddings, as one feature."""

import math
import re

from sqlmine.classify.schema import LARGEST
from sqlmine.engine import Engine
from sqlmine.messages import Error, counted, quoted
from sqlmine.sources import Dataset, values
from sqlmine.sources.dataset import element_type, is_number
from sqlmine.sources.features import Feature

_NUMBER = r"(np\.float(32|64)\()?([-+]?[\d.]+(e[-+]?\d+)?|[-+]?inf(inity)?|nan|null|none)\)?"
# Only the start is judged, so that a fault further on gets its own message.
# Round brackets need more, as (1,234) is an amount and (2, 3) may be a category.
_LIST_OF_NUMBERS = re.compile(
    rf"\[\s*{_NUMBER}([,\s].*)?\]|\({_NUMBER}(, {_NUMBER}){{2,}}\)", re.IGNORECASE | re.DOTALL
)


def holds_vectors(kind: str, profile: values.Profile | None) -> bool:
    """By a column's type, or for text, by an example of its values."""
    if profile is None:
        return is_number(element_type(kind) or "")
    return "word" in profile and _LIST_OF_NUMBERS.fullmatch(profile["word"].example) is not None


def feature(engine: Engine, data: Dataset, column: str, width: int | None = None) -> Feature:
    """The feature, once all its lists prove sound. `width` is the model's, if there is one."""
    vector = _expression(engine, column, data.columns[column])
    [(shortest, longest, gaps, squares)] = engine.fetch(
        "classify/vector_summary", source=data, vector=vector
    )
    if width is None and not longest:
        raise Error(f"Column {quoted(column)} has no numbers. Leave it out with --exclude-column.")
    is_even = shortest == longest and (longest is None or width in (None, longest))
    # Written so that NaN fails too.
    is_surely_in_range = (squares or 0) <= LARGEST**2
    if gaps or not is_even or not is_surely_in_range:
        _refuse_first_fault(engine, data, column, vector, width)
    return Feature(column, vector, False, width or longest)


def _expression(engine: Engine, column: str, kind: str) -> str:
    """SQL for a list of FLOAT if the column has those, and else of DOUBLE."""
    name, element = engine.name(column), element_type(kind) or ""
    if element in ("FLOAT", "DOUBLE"):
        return name
    if is_number(element):
        return str(engine.in_dialect("as_doubles")(name))
    parsed = engine.macro("classify/_vectors", "parsed")
    return str(parsed(f"{name}::STRING")).strip()


def _refuse_first_fault(
    engine: Engine, data: Dataset, column: str, vector: str, width: int | None
) -> None:
    expected = width or _usual_length(engine, data, vector)
    for row, length, unusable in engine.fetch(
        "classify/vector_fault", source=data, vector=vector, width=expected, limit=LARGEST
    ):
        if unusable:
            raise Error(
                f"Column {quoted(column)} holds {_described(unusable[0])} inside its list in row "
                f"{row:,}. Correct it, or leave the row out with --where."
            )
        others = "the model was fitted on" if width else "most rows have"
        raise Error(
            f"Column {quoted(column)} has {counted(length, 'number')} in row {row:,}, "
            f"but {others} {expected:,}. Every list must have the same length."
        )


def _usual_length(engine: Engine, data: Dataset, vector: str) -> int:
    length = engine.in_dialect("length_of")(vector)
    lengths = data.relation.select(f"{length} AS size")
    commonest = "WHERE size > 0 GROUP BY size ORDER BY count(*) DESC, size DESC LIMIT 1"
    return int(engine.value(lengths.select("size", commonest).query))


def _described(number: float | None) -> str:
    if number is None:
        return "a gap, or something that is no number (such as the ... of a shortened array),"
    if math.isnan(number):
        return "NaN"
    return "infinity" if math.isinf(number) else f"{number}, which is too large to compute with,"

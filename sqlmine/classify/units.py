"""Refuses measurements that were written with their unit, such as 38.9 mm."""

import re

from sqlmine.engine import Engine
from sqlmine.messages import Error, quoted
from sqlmine.sources import Dataset, values

_NUMBER = r"[-+]?[0-9.,]*[0-9]"
_WITH_UNIT = re.compile(rf"{_NUMBER} ?(?P<unit>(°|[^\W\d_])[\w/°]{{0,11}})")
# Terms of 36 months and 60 months serve well as categories.
_MOST_WHOLE_CATEGORIES = 10


def refuse(engine: Engine, data: Dataset, column: str, profile: values.Profile) -> None:
    """As text, such values would be taken for identifiers, or for unrelated categories."""
    if set(profile) - {"blank", "missing"} != {"word"}:
        return
    words = profile["word"]
    if not (example := _WITH_UNIT.fullmatch(words.example)) or words.distinct == 1:
        return
    unit = example["unit"]
    [(all_have_it, has_fractions)] = engine.fetch(
        "classify/with_unit", source=data, column=column, pattern=f"{_NUMBER} ?{unit}"
    )
    if all_have_it and (has_fractions or words.distinct > _MOST_WHOLE_CATEGORIES):
        raise Error(
            f"Column {quoted(column)} holds numbers with the unit {quoted(unit)}, such as "
            f"{quoted(words.example)}. Remove the unit, leave the column out with "
            "--exclude-column, or if the values are names, add --category for it."
        )

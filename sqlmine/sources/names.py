"""Columns whose names differ only in case, such as t and T. SQL takes such twins for one."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlmine.engine import Engine, Relation
from sqlmine.messages import Error, folded, listed
from sqlmine.sources.dataset import unused_names
from sqlmine.sources.request import Request

_NUMBERED = re.compile(r"(.*)_\d+", re.DOTALL)


def told_apart(written: Sequence[str], request: Request) -> list[str]:
    """A different name for each column: t and T become t and T_1.

    A twin gets the name that the job knows it by, so the order of the columns does not matter.
    """
    spellings: dict[str, set[str]] = defaultdict(set)
    for name in written:
        spellings[folded(name)].add(name)
    claimed: dict[str, str] = {}
    for twins in spellings.values():
        if len(twins) > 1:
            claimed |= _claimed_names(twins, written, request)
    by_place = {written.index(twin): name for twin, name in claimed.items()}
    unclaimed = (name for place, name in enumerate(written) if place not in by_place)
    others = unused_names(unclaimed, claimed.values())
    return [by_place.get(place) or next(others) for place in range(len(written))]


def renamed(engine: Engine, rows: Relation, written: Sequence[str], request: Request) -> Relation:
    """The same rows, with the columns that were `written` told apart."""
    columns = ", ".join(map(engine.name, told_apart(written, request)))
    return rows.select("*", f"AS renamed({columns})")


def numbered_twins(columns: Collection[str]) -> dict[str, str]:
    """Names that DuckDB may have made up, as T_1 beside t, and what each was before."""
    taken = set(map(folded, columns))
    numbered = filter(None, map(_NUMBERED.fullmatch, columns))
    return {
        match[0]: match[1]
        for match in numbered
        if folded(match[1]) in taken and match[1] not in columns
    }


def _claimed_names(twins: set[str], written: Collection[str], request: Request) -> dict[str, str]:
    key = folded(min(twins))
    meant = {name for name in request.names if folded(name) == key}
    meant |= {twin for twin in twins if request.filters_on_exactly(twin)}
    if len(meant) > 1 or not meant <= twins:
        raise Error(
            f"The columns {listed(sorted(twins))} differ only in case, so SQL cannot tell them "
            "apart. Rename one of them."
        )
    numbered = filter(None, map(_NUMBERED.fullmatch, request.names))
    claimed = {m[1]: m[0] for m in numbered if m[1] in twins and m[0] not in written}
    return claimed | {name: name for name in meant}

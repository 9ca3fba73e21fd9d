"""The table of all the rules or itemsets."""

from dataclasses import replace
from typing import Any

from sqlmine.association.ranking import Ranking
from sqlmine.pictures.associations import Row, Selection
from sqlmine.pictures.wording import name_of
from sqlmine.report import table
from sqlmine.report.page import Section
from sqlmine.report.parts import Table
from sqlmine.report.phrases import MEANINGS
from sqlmine.store import Saved

MOST_ROWS = 100_000
BEST_BY_EACH = 100

_SIDES = ("antecedent", "consequent", "items")
_NAMES = (*_SIDES, *(f"{side}_code" for side in _SIDES))


def listed_rows(ranking: Ranking) -> Selection:
    """All the rows, or else the leading ones and the best by each measure; in the table's order."""
    with_results = [group for group in ranking.groups if group.results]
    chosen = ranking.within(with_results, MOST_ROWS, ranking.shape.sort)
    rows = chosen.rows
    if len(rows) < chosen.total:
        for measure in _measures(ranking):
            rows = rows + ranking.overall(BEST_BY_EACH, measure).rows
        rows = list({_identity(row): row for row in rows}.values())
    if ranking.are_partners:
        rows.sort(key=lambda row: (-row["antecedent_count"], name_of(row["antecedent"])))
    if ranking.groups:
        rows.sort(key=lambda row: row["group"].number)
    return replace(chosen, rows=rows)


def listing(ranking: Ranking, listed: Selection, saved: Saved) -> Section:
    rows, shape, measures = listed.rows, ranking.shape, _measures(ranking)
    columns = []
    if shape.by:
        groups = [row["group"].name for row in rows]
        columns.append(table.of_names(shape.by, groups, choices=groups))
        columns.append(table.of_figures("baskets", [row["group"].baskets for row in rows]))
    for name in shape.columns[bool(shape.by) :]:
        values = [row[name] for row in rows]
        is_measure = name in measures
        columns.append(
            table.of_figures(name, values) if is_measure else _of_items(ranking, name, values)
        )

    left_out = ""
    if len(rows) < listed.total:
        left_out = (
            f"This page holds {len(rows):,} of the {listed.total:,} {saved.kind}: those with the "
            f"{listed.order}, and the {BEST_BY_EACH} best by each other column. To search them "
            f"all, query {saved.public_name(saved.kind)}."
        )
    meanings = {name.replace("_", " "): MEANINGS[name] for name in measures if name in MEANINGS}
    caption = "Click a heading to sort. A search finds every word you type, or a phrase in quotes."
    part = Table(columns, saved.kind, left_out, meanings)
    return Section(saved.kind.capitalize(), caption, part, is_wide=True)


def _of_items(ranking: Ranking, column: str, values: list[Any]) -> dict[str, Any]:
    names = [name_of(value) for value in values]
    titles = {"antecedent": "if", "consequent": "then"}
    if ranking.are_partners:
        other = "substitute" if ranking.are_substitutes else "partner"
        titles = {"antecedent": "product", "consequent": other}
    side, *code = column.split("_")
    title = " ".join([titles.get(side, side), *code])
    is_product = ranking.are_partners and column == "antecedent"
    return table.of_names(title, names, table.alphabetical(names) if is_product else ())


def _measures(ranking: Ranking) -> list[str]:
    return [name for name in ranking.shape.columns if name not in (*_NAMES, ranking.shape.by)]


def _identity(row: Row) -> tuple[object, ...]:
    return row.get("group"), *(repr(row.get(side)) for side in _SIDES)

"""Writes rows as an Excel workbook that is meant to be read by a person."""

import json
import math
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import XlsxWriterException

from sqlmine.messages import Error, quoted

MOST_ROWS = 1_048_575

_MOST_COLUMNS = 16_384
_LONGEST_TEXT = 32_767
_DIGITS = 15  # that Excel keeps of a number
_FIRST_DAY = date(1900, 3, 1)  # before it, Excel's calendar is wrong
_ROWS_TO_FIT, _NARROWEST, _WIDEST = 200, 8, 60
_ROOM_FOR_THE_FILTER = 4

_SHARES = (
    *("support", "confidence", "confidence_now", "hit_rate", "bestseller_hit_rate", "coverage"),
    *("accuracy", "balanced_accuracy", "baseline", "error_rate", "false_positive_rate"),
    *("precision", "average_precision", "recall", "share"),
)
_COUNTS = ("count", "count_now", "antecedent_count", "consequent_count", "baskets")
_FORMATS_BY_NAME = {"p_value": "[<0.001]0.00E+00;0.000", "value": "#,##0.00", "upside": "#,##0.00"}
_FORMATS_BY_NAME |= dict.fromkeys(_SHARES, "0.00%")
_FORMATS_BY_TYPE = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", int: "0"}


def write(path: Path, columns: Sequence[str], rows: Sequence[Mapping[str, Any]]) -> None:
    if len(columns) > _MOST_COLUMNS:
        raise Error(f"A sheet holds {_MOST_COLUMNS:,} columns. Write CSV or Parquet.")
    by_column = [_cells([row[name] for row in rows], name) for name in columns]
    cells = list(zip(*by_column, strict=True))
    try:
        with Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as book:
            _fill(book, columns, cells)
    except XlsxWriterException as error:
        raise Error(f"Cannot write the workbook: {error}") from error


def _fill(book: Any, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
    styles = []
    for place, name in enumerate(columns):
        values = [row[place] for row in rows if row[place] is not None]
        styles.append(book.add_format({"num_format": _number_format(name, values)}))
        sheet.set_column(place, place, _width(name, values[:_ROWS_TO_FIT]))
        _write_text(sheet, 0, place, name, bold)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(columns) - 1)
    for number, row in enumerate(rows, 1):
        for place, value in enumerate(row):
            if isinstance(value, str):
                _write_text(sheet, number, place, value, styles[place])
            elif value is not None:
                sheet.write(number, place, value, styles[place])


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    """Never as a formula, a link or a number."""
    if text.startswith("<r>") and text.endswith("</r>"):  # which XlsxWriter would take for markup
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _cells(values: Sequence[Any], column: str) -> list[Any]:
    """Quotes tell one item with a comma from two, so a column of lone items needs none."""
    if all(isinstance(value, list) and len(value) == 1 for value in values):
        values = [_as_text(item) for (item,) in values]
    return [_cell(value, column) for value in values]


def _cell(value: Any, column: str) -> Any:
    """The value if Excel can hold it unchanged, and else its text."""
    if value is None or _fits(value):
        return value
    text = _as_text(value)
    if len(text) > _LONGEST_TEXT:
        raise Error(
            f"Column {quoted(column)} holds {len(text):,} characters in one value, and a cell of "
            f"a workbook only {_LONGEST_TEXT:,}. Write CSV or Parquet."
        )
    return text


def _fits(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, int):
        return len(str(abs(value))) <= _DIGITS
    if isinstance(value, Decimal):
        return len("".join(map(str, value.as_tuple().digits)).strip("0")) <= _DIGITS
    if getattr(value, "tzinfo", None) is not None:
        return False
    day = value.date() if isinstance(value, datetime) else value
    return isinstance(day, time) or (isinstance(day, date) and day >= _FIRST_DAY)


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(f'"{item}"' if "," in item else item for item in map(_as_text, value))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "NULL" if value is None else str(value)


def _number_format(name: str, values: Sequence[Any]) -> str:
    numbers = [value for value in values if not isinstance(value, str)]
    if not numbers:
        return "@"  # so that it stays text when it is edited
    first = numbers[0]
    if isinstance(first, Decimal):
        return f"#,##0.{'0' * -int(first.as_tuple().exponent)}".rstrip(".")
    if not isinstance(first, float):
        return "#,##0" if name in _COUNTS else _FORMATS_BY_TYPE.get(type(first), "General")
    largest = max(map(abs, numbers))
    if name in _FORMATS_BY_NAME and (largest <= 1 or name not in _SHARES):
        return _FORMATS_BY_NAME[name]
    if all(round(number, 3) == number for number in numbers):
        return "General"
    return "0.00E+00" if largest < 1e-3 else "0.0000" if largest < 1 else "#,##0.00"


def _width(name: str, values: Sequence[Any]) -> int:
    lengths = [len(f"{v:,.4f}" if isinstance(v, float) else str(v)) + 2 for v in values]
    return min(_WIDEST, max(_NARROWEST, len(name) + _ROOM_FOR_THE_FILTER, *lengths))

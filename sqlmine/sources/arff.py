"""Weka's ARFF files, dense and sparse.

No maintained library reads all of them: SciPy's lacks sparse rows and strings, liac-arff dates.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlmine.engine import Engine
from sqlmine.messages import Error, quoted
from sqlmine.options.reading import ReadOptions
from sqlmine.sources import conversion, names
from sqlmine.sources.dataset import Dataset
from sqlmine.sources.decoding import suffix_of
from sqlmine.sources.delimited import copied
from sqlmine.sources.request import Request
from sqlmine.sources.sheets import TextSheet

SUFFIX = ".arff"

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*")
_VALUE = re.compile(rf"{_QUOTED}|[^,\s]+")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_TYPES = ("numeric", "real", "integer", "string", "date")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_NOT_FOR_ARFF = ("delimiter", "quote", "no_header", "header_rows", "skip_footer", "decimal")

_Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class _Attribute:
    name: str
    holds_names: bool
    unstated: str
    """Its value where a sparse row gives none."""


def is_arff(sheet: TextSheet) -> bool:
    statements = (line.lstrip().lower() for line in sheet.first_lines if line.strip())
    first = next((line for line in statements if not line.startswith("%")), "")
    return suffix_of(sheet.source) == SUFFIX or re.match(r"@relation\s", first) is not None


def read(engine: Engine, sheets: Sequence[TextSheet], request: Request, folder: Path) -> Dataset:
    request.options.refuse(_NOT_FOR_ARFF, "does not apply to an ARFF file")
    if request.shape == "lines":
        raise Error("--layout lines does not apply to an ARFF file.")
    lines = [_statements(sheet) for sheet in sheets]
    attributes, *others = map(_attributes, sheets, lines)
    if any(other != attributes for other in others):
        raise Error(f"The files that go with {sheets[0]} do not all have its attributes.")
    columns = names.told_apart([attribute.name for attribute in attributes], request)
    wanted, used = request.choose(columns), request.uses(columns)
    scans = [
        copied(sheet, _rows(sheet, data, attributes), columns, folder)
        for sheet, data in zip(sheets, lines, strict=True)
    ]
    # A row whose values are all missing is a row too.
    raw = engine.query("sources/text_files", scans=scans, columns=used, keeps_blank_rows=True)
    declared = {name for name, each in zip(columns, attributes, strict=True) if each.holds_names}
    with_points = replace(request, options=ReadOptions(decimal="."))
    data = conversion.typed(engine, raw, used, with_points, has_cells=False, texts=declared)
    columns_read = {name: data.columns[name] for name in wanted}
    return replace(data, columns=columns_read, categories=frozenset(declared))


def _statements(sheet: TextSheet) -> _Lines:
    for number, line in enumerate(sheet.lines(), 1 + (sheet.options.skip or 0)):
        before_comment = "%" in line and _BEFORE_COMMENT.match(line)
        if statement := (before_comment[0] if before_comment else line).strip():
            yield number, statement


def _attributes(sheet: TextSheet, lines: _Lines) -> list[_Attribute]:
    """Reads the lines up to @data."""
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lower() == "@data" and attributes:
            return attributes
        if line.lower().startswith("@relation"):
            continue
        declared = _ATTRIBUTE.fullmatch(line)
        kind = declared[2].lower() if declared else ""
        if declared and kind.startswith("{") and kind.endswith("}"):
            first, *_ = _values(declared[2][1:-1]) or [""]
            attributes.append(_Attribute(_unquoted(declared[1]), True, first))
        elif declared and kind.startswith(_TYPES):
            unstated = "" if kind.startswith(("string", "date")) else "0"
            attributes.append(_Attribute(_unquoted(declared[1]), kind == "string", unstated))
        else:
            raise Error(
                f"{sheet}, line {number}: {quoted(line[:60])} is not an attribute of a type that "
                f"sqlmine reads: {', '.join(_TYPES)}, or values in braces."
            )
    raise Error(f"{sheet} has no @data line, so it is not a whole ARFF file.")


def _rows(sheet: TextSheet, lines: _Lines, attributes: Sequence[_Attribute]) -> Iterator[list[str]]:
    unstated = [attribute.unstated for attribute in attributes]
    for number, line in lines:
        if re.search(r",\s*\{[\d.\s]+\}$", line):
            raise Error(f"{sheet}, line {number}: rows with weights cannot be read.")
        row = _sparse(line, unstated) if line.startswith("{") else _values(line)
        if row is None or len(row) != len(attributes):
            raise Error(
                f"{sheet}, line {number}: {quoted(line[:60])} does not fit the "
                f"{len(attributes)} attributes. Put a value with a space or a comma in quotes."
            )
        yield row


def _sparse(line: str, unstated: Sequence[str]) -> list[str] | None:
    """A row such as {0 yes, 3 2.5}; None if it is malformed."""
    row, words = list(unstated), _values(line[1:-1])
    places = [int(word) if word.isdecimal() else len(row) for word in words[::2]]
    if not line.endswith("}") or len(words) % 2 or any(place >= len(row) for place in places):
        return None
    for place, value in zip(places, words[1::2], strict=True):
        row[place] = value
    return row


def _values(text: str) -> list[str]:
    return ["" if value == "?" else _unquoted(value) for value in _VALUE.findall(text)]


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value[1:-1])

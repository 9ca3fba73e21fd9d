"""Matches a category by its value, however a source types it: True and true, or 1.0 and 1.

A feature's `Form` is settled in training. The forms "truth" and "value" write each number and date
one way. They differ in how they write the two truth values: as true and false, or as 1 and 0. A
whole number as a form is the length of codes such as 007, whose zeros a source may have dropped.
A feature has no form, and is matched by its exact text, if it holds only words, or if a form would
merge some of its values.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches

from sqlmine.classify.schema import Form
from sqlmine.engine import Engine
from sqlmine.messages import folded, quoted
from sqlmine.sources import Dataset, values
from sqlmine.sources.dataset import is_number, is_whole
from sqlmine.sources.features import is_moment

_TRUTHS = {"truth": ("true", "false"), "value": ("1", "0")}
_TRUE = re.compile(r"(?i:true)|1(\.0+)?", re.ASCII)
_FALSE = re.compile(r"(?i:false)|-?0(\.0+)?", re.ASCII)
_WHOLE = re.compile(r"(-?(0|[1-9]\d*))(\.0+)?", re.ASCII)
_DIGITS = re.compile(r"\d+", re.ASCII)
_FRACTION = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d{1,2})?", re.ASCII)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d(\.\d+)?)?", re.ASCII)
_MIDNIGHT = re.compile(r" 00:00(:00(\.0+)?)?$")

# Enough for true, false, and two words for not knowing.
_MOST_WORDS_BESIDE_TRUTHS = 4
_MOST_SPELLINGS_CHECKED = 5


def respelt(text: str, form: Form | None) -> str:
    """What the macro of classify/_categories.sql makes of a text.

    >>> [respelt(text, "truth") for text in ("TRUE", "0", "2.50", "007")]
    ['true', 'false', '2.5', '007']
    """
    if form is None:
        return text
    if isinstance(form, int):
        whole = _WHOLE.fullmatch(text)
        return whole[1].zfill(form) if whole and not text.startswith("-") else text
    yes, no = _TRUTHS[form]
    if _TRUE.fullmatch(text):
        return yes
    if _FALSE.fullmatch(text):
        return no
    if whole := _WHOLE.fullmatch(text):
        return whole[1]
    if _FRACTION.fullmatch(text):
        return repr(float(text)).removesuffix(".0")
    if _MOMENT.fullmatch(text):
        return _MIDNIGHT.sub("", text.replace("T", " "))
    return text


def expression(engine: Engine, column: str, kind: str, form: Form | None) -> str:
    """SQL for a category's text, from a column of a known type."""
    needs_no_respelling = (form == "truth" and kind == "BOOLEAN") or (
        form == "value" and (is_whole(kind) or kind == "DATE")
    )
    if needs_no_respelling:
        return f"{engine.name(column)}::STRING"
    category = engine.macro("classify/_categories", "category")
    return str(category(engine.name(column), form)).strip()


def in_local_spelling(engine: Engine, column: str, reading: values.Reading) -> str | None:
    """SQL for the category of text such as 1,5 or 31/01/2024. None if it is not of that kind."""
    text = f"{engine.name(column)}::STRING"
    if reading.doubt is None and reading.style in ("day_first", "month_first"):
        value = engine.in_dialect("parsed_time")(text, reading.style)
    elif reading.doubt is None and reading.style == "comma":
        value = engine.macro("sources/_spelling", "converted")(text, reading)
    else:
        return None
    category = engine.macro("classify/_categories", "category")
    return str(category(f"({value.strip()})", "value")).strip()


def forms(
    engine: Engine, data: Dataset, columns: Sequence[str], found: Mapping[str, values.Profile]
) -> dict[str, Form]:
    """The forms of those training categories that have one. `found` profiles those of text."""
    chosen: dict[str, Form] = {}
    open_columns = []
    for column in columns:
        kind = data.columns[column]
        if kind == "BOOLEAN":
            chosen[column] = "truth"
        elif kind.startswith("DECIMAL") or _may_hold_typed_text(found.get(column, {})):
            open_columns.append(column)
        elif is_number(kind) or is_moment(kind):
            chosen[column] = "value"
    for column, texts in _typed_texts(engine, data, open_columns).items():
        if form := form_of(texts):
            chosen[column] = form
    return chosen


def form_of(texts: Collection[str]) -> Form | None:
    """The form for these different texts, unless it would merge some."""
    lengths = set(map(len, texts))
    are_codes = all(map(_DIGITS.fullmatch, texts)) and not all(map(_WHOLE.fullmatch, texts))
    if are_codes and len(lengths) == 1:
        return lengths.pop()
    has_truths = any(text.lower() in _TRUTHS["truth"] for text in texts)
    form: Form = "truth" if has_truths else "value"
    return form if len({respelt(text, form) for text in texts}) == len(texts) else None


def nearest_spelling(unseen: Sequence[str], known: Collection[str]) -> str:
    """A sentence about the first unseen value that is nearly a known one, or else nothing."""
    spellings = {folded(each): each for each in known}
    for value in unseen[:_MOST_SPELLINGS_CHECKED]:
        for near in get_close_matches(folded(value), spellings, n=1):
            return f" Is {quoted(value)} meant to be {quoted(spellings[near])}?"
    return ""


def _may_hold_typed_text(profile: values.Profile) -> bool:
    if set(profile) - {"word", "blank", "missing"}:
        return True
    return "word" in profile and profile["word"].distinct <= _MOST_WORDS_BESIDE_TRUTHS


def _typed_texts(engine: Engine, data: Dataset, columns: Sequence[str]) -> dict[str, list[str]]:
    texts: dict[str, list[str]] = {}
    if columns:
        as_text = {place: f"{engine.name(column)}::STRING" for place, column in enumerate(columns)}
        for place, text in engine.fetch("classify/typed_texts", source=data, columns=as_text):
            texts.setdefault(columns[place], []).append(text)
    return texts

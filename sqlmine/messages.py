"""Errors and notes: what sqlmine says to people."""

import logging
import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

log = logging.getLogger("sqlmine")

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_PASSWORD = re.compile(
    r"(://[^/:@\s]*:)\S*(?=@)|((?:password|passwd|pwd|token)\s*=\s*)(?:'(?:\\.|[^'])*'|[^&;\s]*)",
    re.IGNORECASE,
)


class Error(Exception):
    """Something that sqlmine cannot do. The message names the cause and the likely fix."""


def note(message: str) -> None:
    """Tell the user of a choice made for them, or of data left out."""
    log.warning(printable(without_passwords(message)))


def printable(text: str) -> str:
    """Spell out control characters, so that data cannot steer a terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def printable_lines(text: str) -> str:
    return "\n".join(printable(line) for line in text.split("\n") if line.strip())


def without_passwords(text: str) -> str:
    return _PASSWORD.sub(lambda match: f"{match[1] or match[2]}***", text)


def quoted(value: object) -> str:
    return f'"{printable(str(value))}"'


def listed(values: Iterable[object], most: int = 12) -> str:
    names = [quoted(value) for value in values]
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def folded(name: str) -> str:
    """The form in which names are compared: case, accents' encoding and padding do not count."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known names, or nothing if none is near."""
    spellings = {folded(other): other for other in known}
    near = get_close_matches(folded(name), spellings, n=3)
    near += [other for other in spellings if folded(name) in other and other not in near][:2]
    return f" Did you mean {' or '.join(quoted(spellings[n]) for n in near)}?" if near else ""

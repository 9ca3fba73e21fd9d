"""Where a saved result's rows came from, in words that are safe to store and to show."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from sqlmine.messages import without_passwords

_QUERY = re.compile(r"(\s|\(|--.*\n|/\*.*?\*/)*(select|with|from|values)[\s(*]", re.IGNORECASE)

# A secret's name and then its value: in a connection string, a URL, an argument or a struct.
_SECRET_NAME = r"(?:password|passwd|pwd|secret|token|signature|\bsig|(?:account|access|api)_?key)"
_SECRET_VALUES = (
    r"''(?:[^']|'''')+''",  # quoted inside an SQL text
    r"'(?:[^']|'')*'(?!\w)",
    r'"[^"]*"',
    r"\{[^}]*\}",
    r"[^\s&;']+",
)
_IS = r"""(?:\s*(?::=|=>|=)|['"]\s*:)\s*"""
_SECRET = re.compile(f"({_SECRET_NAME}{_IS})({'|'.join(_SECRET_VALUES)})", re.IGNORECASE)


def is_query(source: str) -> bool:
    return _QUERY.match(source) is not None


def without_secrets(text: str) -> str:
    """SQL, a path or a URL, with *** for each password, token or key."""
    return without_passwords(_SECRET.sub(r"\1***", text))


@dataclass(frozen=True)
class Origin:
    kind: Literal["table", "query", "file", "frame", "standard input"]
    text: str | None = None
    """The name, the query, or the absolute path or URL."""
    folder: str | None = None
    """For a query, the working folder, in which any relative path begins."""

    @classmethod
    def of(cls, source: object, *, is_stored: bool) -> Self:
        """`is_stored` tells a table or a query from a file."""
        if not isinstance(source, str | os.PathLike):
            return cls("frame")
        text = os.fspath(source)
        if text == "-":
            return cls("standard input")
        if is_stored and is_query(text):
            return cls("query", without_secrets(text), str(Path.cwd()))
        if is_stored:
            return cls("table", text)
        if "://" in text:
            return cls("file", without_secrets(text))
        return cls("file", str(Path(text).expanduser().absolute()))

    def __str__(self) -> str:
        return self.text or ("a frame" if self.kind == "frame" else self.kind)

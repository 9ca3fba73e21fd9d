"""Turns a file of any encoding, compressed or piped, into one that DuckDB can read."""

import gzip
import io
import os
import shutil
import sys
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlmine.messages import Error, quoted
from sqlmine.sources.stops import Choice, UnsettledError

STANDARD_INPUT = Path("-")

_BYTE_ORDER_MARKS = {b"\xef\xbb": "utf-8-sig", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}
_ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "gb18030": "Chinese",
    "cp932": "Japanese",
}


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def require_content(path: Path) -> None:
    if path.is_file() and path.stat().st_size == 0:
        raise Error(f"{quoted(path)} is empty.")


def is_awkward(path: Path) -> bool:
    """Whether DuckDB may fail to find a file by this name."""
    name = str(path.absolute())
    return not name.isprintable() or (os.sep == "/" and "\\" in name)


def draft_in(folder: Path) -> Path:
    """A new name for a working copy."""
    return folder / os.urandom(6).hex()


def as_utf8(source: Path, encoding: str | None, folder: Path, *, may_have_bom: bool = True) -> Path:
    """The content as a plain UTF-8 file: the source itself, if it is one, or else a copy."""
    require_content(source)
    is_plain_file = source != STANDARD_INPUT and source.is_file() and not _is_compressed(source)
    with reading(source, encoding), _decoded(source, encoding) as text:
        is_utf8 = text.encoding == "utf-8" or (text.encoding == "utf-8-sig" and may_have_bom)
        if is_plain_file and is_utf8 and not is_awkward(source):
            return source
        with (path := draft_in(folder)).open("w", encoding="utf-8", newline="") as copy:
            shutil.copyfileobj(text, copy)
    return path


@contextmanager
def reading(source: Path, encoding: str | None = None) -> Iterator[None]:
    """Turns what can go wrong in reading a file into a message."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise _not_decoded(source, encoding, error) from error
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise Error(f"Cannot read {quoted(source)}: {cause}.") from error


def _not_decoded(source: Path, encoding: str | None, error: UnicodeDecodeError) -> Error:
    """Only a reader of the language can tell which encoding is right, so each one is shown."""
    before = error.object[max(0, error.start - 20) : error.start].rpartition(b"\n")[2]
    after = (error.object[error.start : error.start + 20].splitlines() or [b""])[0]
    choices = [
        Choice(f"that is {quoted(text)} ({language})", {"encoding": name})
        for name, language in _ENCODINGS.items()
        if "\ufffd" not in (text := (before + after).decode(name, "replace").removesuffix("\ufffd"))
        and _may_decode(source, name)
    ]
    place = quoted((before + after).decode("ascii", "replace"))
    return UnsettledError(
        f"{quoted(source)} is not {encoding or 'UTF-8'} text, near {place}. "
        "Name its encoding with --encoding.",
        choices,
    )


def _may_decode(source: Path, encoding: str) -> bool:
    """A pipe cannot be read again to find out."""
    if source == STANDARD_INPUT or not source.is_file():
        return True
    with suppress(UnicodeError, OSError, EOFError, zlib.error), _decoded(source, encoding) as text:
        deque(text, maxlen=0)
        return True
    return False


def _is_compressed(source: Path) -> bool:
    return source.suffix.lower() == ".gz"


def _decoded(source: Path, encoding: str | None) -> io.TextIOWrapper:
    opener: Any = gzip.open if _is_compressed(source) else open
    file: Any = sys.stdin.buffer if source == STANDARD_INPUT else opener(source, "rb")
    encoding = encoding or _BYTE_ORDER_MARKS.get(file.peek(2)[:2], "utf-8")
    return io.TextIOWrapper(file, encoding, newline="")

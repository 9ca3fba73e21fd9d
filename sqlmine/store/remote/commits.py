"""Follows the statements of a script that commit, so that a later failure hides nothing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from sqlmine import signals
from sqlmine.store.remote.sessions import Session

_COMMENTS = re.compile(r"(?>[\s(]|(--|#)[^\n]*|/\*.*?\*/)*", re.DOTALL)
_COMMIT = re.compile(r"(COMMIT|END)\b")
_ROLLBACK = re.compile(r"ROLLBACK\b(?!.* TO )")
_TEMPORARY = re.compile(r"(CREATE( OR REPLACE)?|DROP) TEMP(ORARY)? ")
_IMPLICIT_COMMIT = re.compile(
    r"(CREATE|ALTER|DROP|RENAME|TRUNCATE|GRANT|REVOKE|ANALYZE|OPTIMIZE|REPAIR)\b"
)
# These commit too, but change nothing themselves.
_NEW_TRANSACTION = re.compile(r"(BEGIN(?! NOT)|START|LOCK|FLUSH|CHECK)\b")
_WORDS_THAT_TELL = 5


class Commits:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._number = 0
        self._uncommitted: list[int] = []

    @contextmanager
    def noted(self, statement: str, *, is_last: bool = False) -> Iterator[None]:
        """Surrounds each statement. If the last succeeds, the caller tells of the whole script."""
        session, start = self._session, _start_of(statement)
        self._number += 1
        is_temporary = _TEMPORARY.match(start)
        is_ddl = session.commits_ddl and _IMPLICIT_COMMIT.match(start) and not is_temporary
        try:
            yield
        except BaseException as error:
            # The server commits before it tries such a statement.
            if is_ddl and not session.is_syntax_error(getattr(error, "orig", error)):
                self._record()
            raise
        if is_last:
            return
        if _COMMIT.match(start) or (session.commits_ddl and _NEW_TRANSACTION.match(start)):
            self._record()
        elif _ROLLBACK.match(start):
            self._uncommitted.clear()
        elif not is_temporary and start.partition(" ")[0] not in ("SELECT", "SHOW", "SET", "BEGIN"):
            self._uncommitted.append(self._number)
            if is_ddl or session.is_autocommitting:
                self._record()

    def _record(self) -> None:
        for number in self._uncommitted:
            signals.record(f"Statement {number} was committed")
        self._uncommitted.clear()


def _start_of(statement: str) -> str:
    """Its first words, in capitals."""
    words = _COMMENTS.sub("", statement, count=1).split(maxsplit=_WORDS_THAT_TELL)
    return " ".join(words[:_WORDS_THAT_TELL]).upper()

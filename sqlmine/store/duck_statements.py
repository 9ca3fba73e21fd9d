"""The user's own DuckDB statements, and which of them change something."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, pairwise
from typing import Self

import duckdb
from duckdb import StatementType

from sqlmine.engine.duck import translated_errors
from sqlmine.store.origin import is_query

_ROW_CHANGES = {"insert", "update", "delete", "merge", "truncate"}
_CHANGES = _ROW_CHANGES | {"create", "alter", "drop", "comment", "copy", "import", "execute"}
_BEFORE_A_TABLE = _ROW_CHANGES | {"alter", "drop", "into", "from", "table", "if", "exists"}


@dataclass(frozen=True)
class Statement:
    sql: str
    type: StatementType

    @classmethod
    def all_in(cls, connection: duckdb.DuckDBPyConnection, script: str) -> list[Self]:
        with translated_errors():
            return [cls(each.query, each.type) for each in connection.extract_statements(script)]

    @property
    def is_plain_query(self) -> bool:
        """Whether its rows can be computed later, and as often as they are read."""
        return self.type == StatementType.SELECT and is_query(self.sql) and not self.writes

    @property
    def writes(self) -> bool:
        """Whether it changes stored data. Every such statement can run in a transaction."""
        words = self._tokens
        if words[0] == "explain":
            is_run = not {"analyze", "analyse"}.isdisjoint(words)
            return is_run and not _CHANGES.isdisjoint(words)
        # A WITH clause may hold a change, or lead up to one.
        bracketed = {word for before, word in pairwise(words) if before in ("(", ")")}
        return words[0] in _CHANGES or ("with" in words and not _ROW_CHANGES.isdisjoint(bracketed))

    @property
    def creates_temporary(self) -> bool:
        words = [word for word in self._tokens if word not in ("or", "replace", "local")]
        return words[:2] in (["create", "temp"], ["create", "temporary"])

    @property
    def changed_table(self) -> str | None:
        """The existing table that it changes, in lower case, if a bare name plainly says so."""
        words = [*dropwhile(_BEFORE_A_TABLE.__contains__, self._tokens), ""]
        if words[:2] == ["temp", "."]:
            words = words[2:]
        is_bare = self._tokens[0] in _BEFORE_A_TABLE and words[1:2] != ["."]
        return words[0].strip('"') if is_bare else None

    @property
    def begins(self) -> bool:
        return self._tokens[0] in ("begin", "start")

    @property
    def commits(self) -> bool:
        return self._tokens[0] in ("commit", "end")

    @cached_property
    def _tokens(self) -> list[str]:
        """Its tokens in lower case, less comments. A text or a quoted name keeps its quotes."""
        text = self.sql.encode()  # DuckDB counts bytes
        marks = [*duckdb.tokenize(self.sql), (len(text), None)]
        return [
            text[start:end].decode().strip().lower()
            for (start, kind), (end, _) in pairwise(marks)
            if kind != duckdb.token_type.comment
        ]


def without_semicolon(query: str) -> str:
    """A query that can stand in brackets, though comments followed its semicolon."""
    return re.sub(r";(\s|;|--[^\n']*$)*\Z", "", query.strip(), flags=re.MULTILINE)

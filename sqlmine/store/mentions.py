"""The tables, functions and paths that a piece of SQL mentions, as sqlglot reads it."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import sqlglot
from sqlglot import exp
from sqlglot.dialects import Dialect
from sqlglot.errors import SqlglotError

_WORD = r"""(?:"(?:[^"]|"")+"|`[^`]+`|\[\w[\w ]*\]|\w[\w$]*)"""
_DOTTED_NAME = re.compile(rf"({_WORD}(?:\s*\.\s*{_WORD})*)(\s*\(\s*)?")
_TEXT = re.compile(r"'((?:[^']|'')*)'")
_TEXT_ARGUMENT = re.compile(rf"{_TEXT.pattern}\s*[,)]")


@dataclass(frozen=True)
class Call:
    name: str
    arguments: Sequence[exp.Expr]
    gives_rows: bool
    """Whether it stands where a table could."""
    dialect: str

    def first_argument(self, compute: Callable[[str], object]) -> list[str] | None:
        """Every text that the first argument holds or may come to; None if that is unknown."""
        texts: list[str] = []
        for node in _alternatives(self.arguments[0]) if self.arguments else []:
            if isinstance(node, exp.Literal | exp.Column):
                value: object = ".".join(_parts(node))  # a bare name counts as its text
            elif (value := compute(self._as_sql(node))) is None:
                return None
            texts += map(str, value if isinstance(value, list) else [value])
        return texts

    def expanded(self, parameters: Sequence[str], body: str) -> "Mentions":
        """What a macro's body mentions, with this call's arguments in place of its parameters."""
        if (statements := _parsed(body, self.dialect)) is None:
            arguments = map(self._as_sql, self.arguments)
            return _anything_in(" , ".join([body, *arguments]), self.dialect)
        values = self._by_parameter(parameters)

        def filled_in(node: exp.Expr) -> exp.Expr:
            if not isinstance(node, exp.Column) or node.table:
                return node
            name = node.name.lower()
            if name in values:
                return values[name].copy()
            # The catalog does not tell a parameter's default, so this stands for the unknown.
            return exp.Placeholder(this=name) if name in map(str.lower, parameters) else node

        return _in_trees([each.transform(filled_in) for each in statements], self.dialect)

    def _as_sql(self, node: exp.Expr) -> str:
        with _quietly():
            return node.sql(self.dialect)

    def _by_parameter(self, parameters: Sequence[str]) -> dict[str, exp.Expr]:
        values = {}
        for parameter, argument in zip(parameters, self.arguments, strict=False):
            if isinstance(argument, exp.PropertyEQ | exp.Kwarg):
                values[argument.this.name.lower()] = argument.expression
            else:
                values[parameter.lower()] = argument
        return values


@dataclass(frozen=True)
class Mentions:
    tables: set[tuple[str, ...]] = field(default_factory=set)
    calls: list[Call] = field(default_factory=list)
    paths: set[str] = field(default_factory=set)


def in_sql(sql: str, dialect: str) -> Mentions:
    """For statements, a view's definition, or a condition."""
    statements = _parsed(sql, dialect)
    return _anything_in(sql, dialect) if statements is None else _in_trees(statements, dialect)


def _parsed(sql: str, dialect: str) -> list[exp.Expr] | None:
    """None unless all of it is understood."""
    try:
        with _quietly():
            statements = [each for each in sqlglot.parse(sql, dialect) if each is not None]
    except (SqlglotError, RecursionError):
        return None
    nodes = (node for statement in statements for node in statement.walk())
    return None if any(map(_is_misread, nodes)) else statements


def _is_misread(node: exp.Expr) -> bool:
    if isinstance(node, exp.Identifier):  # in TABLE t, t is taken for an alias
        return not node.quoted and node.name.lower() == "table"
    if isinstance(node, exp.TableAlias):  # so are the arguments of a function named as a keyword
        return node.this is None and isinstance(node.parent, exp.Table)
    return isinstance(node, exp.Command)  # a statement that sqlglot passed over


def _in_trees(statements: Sequence[exp.Expr], dialect: str) -> Mentions:
    mentions = Mentions()
    for node in (node for statement in statements for node in statement.walk()):
        if _names_a_table(node) and not _names_a_cte(node, dialect):
            mentions.tables.add(_parts(node))
        elif isinstance(node, exp.Func):
            mentions.calls.append(_call(node, dialect))
        elif isinstance(node, exp.Literal) and isinstance(node.parent, exp.Copy | exp.Summarize):
            mentions.paths.add(node.name)
    return mentions


def _names_a_table(node: exp.Expr) -> bool:
    if isinstance(node, exp.Table):
        return not node.find(exp.Func) or isinstance(node.this, exp.Identifier)
    # SQLite's `item IN stock`.
    return isinstance(node, exp.Column) and node.arg_key == "field"


def _parts(node: exp.Expr) -> tuple[str, ...]:
    parts = node.parts if isinstance(node, exp.Table | exp.Column) else []
    return tuple(part.name for part in parts) or (node.name,)


def _names_a_cte(table: exp.Expr, dialect: str) -> bool:
    def spelling(name: exp.Expr) -> str:
        return str(Dialect.get_or_raise(dialect).normalize_identifier(name.copy()).name)

    if len(_parts(table)) > 1 or table.this is None:
        return False
    return spelling(table.this) in (spelling(cte.args["alias"].this) for cte in _ctes_at(table))


def _ctes_at(node: exp.Expr) -> Iterator[exp.Expr]:
    """The CTEs that are in scope. In `WITH t AS (FROM t)`, the inner t is the real table."""
    while (parent := node.parent) is not None:
        if isinstance(parent, exp.With):
            yield from parent.expressions[: node.index or 0]
            if parent.recursive and isinstance(node.this, exp.Union):
                yield node
        else:
            for clause in parent.iter_expressions():
                if isinstance(clause, exp.With) and clause is not node:
                    yield from clause.expressions
        node = parent


def _call(function: exp.Func, dialect: str) -> Call:
    if isinstance(function, exp.Anonymous):
        name, arguments = function.name, function.expressions
    else:
        name = function.meta.get("name") or function.sql_name()
        arguments = list(function.iter_expressions())
    place = function.parent.parent if isinstance(function.parent, exp.Dot) else function.parent
    return Call(name.lower(), arguments, isinstance(place, exp.Table | exp.Lateral), dialect)


def _alternatives(value: exp.Expr) -> Iterator[exp.Expr]:
    """A list's items, and a CASE's branches, which need not be decided to be followed."""
    if isinstance(value, exp.Array):
        inner = value.expressions
    elif isinstance(value, exp.Case):
        inner = [*(branch.args["true"] for branch in value.args["ifs"]), value.args.get("default")]
    elif isinstance(value, exp.Paren):
        inner = [value.this]
    else:
        inner = []
        raises = isinstance(value, exp.Anonymous) and value.name.lower() == "error"
        if not raises and not isinstance(value, exp.Null):
            yield value
    for each in filter(None, inner):
        yield from _alternatives(each)


def _anything_in(sql: str, dialect: str) -> Mentions:
    """In SQL that is not understood, any word may be a table, and any text a path."""
    mentions = Mentions()
    for match in _DOTTED_NAME.finditer(sql):
        name, bracket = match.groups()
        parts = tuple(map(_unquoted, re.findall(_WORD, name)))
        mentions.tables.add(parts)
        if bracket:
            plain = _TEXT_ARGUMENT.match(sql, match.end())
            first = exp.Literal.string(plain[1].replace("''", "'")) if plain else exp.Placeholder()
            mentions.calls.append(Call(parts[-1].lower(), [first], True, dialect))
    for written in _TEXT.findall(sql):
        text = written.replace("''", "'")
        mentions.tables.add((text,))
        # A mere '/' or '*' is likelier a separator than every file on the disk.
        if re.search(r"\w", text):
            mentions.paths.update([text, f"{text}/**"])
    return mentions


def _unquoted(word: str) -> str:
    return word[1:-1].replace('""', '"') if word[0] in '"`[' else word


@contextmanager
def _quietly() -> Iterator[None]:
    """sqlglot logs a warning for syntax that it does not know."""

    def silence(record: logging.LogRecord) -> bool:
        return False

    logger = logging.getLogger("sqlglot")
    logger.addFilter(silence)
    try:
        yield
    finally:
        logger.removeFilter(silence)

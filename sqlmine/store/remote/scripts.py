"""The statements of a script, as far as sqlglot's tokenizer tells. It is slow to import."""

import sqlglot
from sqlglot import Token, TokenType
from sqlglot.errors import TokenError

from sqlmine.messages import Error

_LIMITS = (TokenType.LIMIT, TokenType.OFFSET, TokenType.FETCH)


def first_words(script: str, dialect: str) -> list[str]:
    """How each statement begins, in capitals."""
    words, is_first = [], True
    for token in _tokens(script, dialect):
        if token.token_type == TokenType.SEMICOLON:
            is_first = True
        elif is_first and token.token_type != TokenType.L_PAREN:
            words.append(token.text.upper().partition(" ")[0])
            is_first = False
    return words


def split(script: str, dialect: str) -> list[str]:
    """A script with a BEGIN ... END block stays whole, since the block's semicolons end nothing."""
    if "END" in first_words(script, dialect):
        return [script]
    followed = _tokens(script, dialect)[:-1]
    cuts = [token.end + 1 for token in followed if token.token_type == TokenType.SEMICOLON]
    pieces = [script[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    return [piece for piece in pieces if piece.strip() != ";"] or [script]


def is_ordered_without_limit(query: str, dialect: str) -> bool:
    depth, is_ordered = 0, False
    for token in _tokens(query, dialect):
        kind = token.token_type
        depth += (kind == TokenType.L_PAREN) - (kind == TokenType.R_PAREN)
        if depth == 0 and kind in (TokenType.ORDER_BY, *_LIMITS):
            is_ordered = kind == TokenType.ORDER_BY
    return is_ordered


def _tokens(sql: str, dialect: str) -> list[Token]:
    try:
        return sqlglot.tokenize(sql, dialect)
    except TokenError:
        raise Error("The SQL has a quote or a comment that is never closed.") from None

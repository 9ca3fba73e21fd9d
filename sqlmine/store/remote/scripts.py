"""The statements of a script, as far as sqlglot's tokenizer tells. It is slow to import."""

import sqlglot
from sqlglot import TokenType
from sqlglot.errors import TokenError

from sqlmine.messages import Error


def first_words(script: str, dialect: str) -> list[str]:
    """How each statement begins, in capitals."""
    try:
        tokens = sqlglot.tokenize(script, dialect)
    except TokenError:
        raise Error("The SQL has a quote or a comment that is never closed.") from None
    words, is_first = [], True
    for token in tokens:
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
    followed = sqlglot.tokenize(script, dialect)[:-1]
    cuts = [token.end + 1 for token in followed if token.token_type == TokenType.SEMICOLON]
    pieces = [script[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    return [piece for piece in pieces if piece.strip() != ";"] or [script]

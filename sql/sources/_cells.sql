{# Patterns for a basket that is written in one cell. #}

{% set bracketed = "(?s)\\[.*\\]|\\{.*\\}|\\(.*\\)" %}
{# As Python writes a set, and R a vector. #}
{% set called = "(?s)(?:c|set|frozenset)\\((?:[\"'{\\d].*)?\\)" %}
{% set in_brackets = "\\([^()]*\\)|\\[[^\\[\\]]*\\]|\\{[^{}]*\\}" %}
{% set in_quotes = "\"[^\"\\\\]*(?:\\\\.[^\"\\\\]*)*\"|'[^'\\\\]*(?:\\\\.[^'\\\\]*)*'" %}

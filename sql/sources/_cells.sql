{# Patterns for a basket that is written in one cell. #}

{% set bracketed = "(?s)\\[.*\\]|\\{.*\\}|\\(.*\\)" %}
{% set in_quotes = "\"[^\"\\\\]*(?:\\\\.[^\"\\\\]*)*\"|'[^'\\\\]*(?:\\\\.[^'\\\\]*)*'" %}

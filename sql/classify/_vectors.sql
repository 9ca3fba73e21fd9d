{# Lists of numbers, such as embeddings. #}

{% macro as_doubles(values, dialect) -%}
  TRY_CAST({{ values }} AS {{ {"duckdb": "DOUBLE[]", "spark": "ARRAY<DOUBLE>"}[dialect] }})
{%- endmacro %}

{# NULL if any number is. DuckDB's own function is a hundred times quicker than unnesting an array of fixed size. #}
{% macro sum_of_squares(values, dialect) -%}
  {{ {
    "duckdb": "try(list_dot_product(" ~ values ~ ", " ~ values ~ "))",
    "spark": fold(values, "0e0", "total", "x", "total + x * x"),
  }[dialect] }}
{%- endmacro %}

{# From text such as [0.1, 0.2] or [0.1 0.2]. What is no number becomes NULL, and so does a gap between commas. #}
{% macro parsed(text, dialect) -%}
  {% from "sources/_spelling.sql" import missing %}
  {% set pieces = extract_all(text, "[^\\[\\]{},\\s]+|,\\s*,") %}
  CASE WHEN trim({{ text }}) <> '' AND lower(trim({{ text }})) NOT IN {{ missing }}
       THEN {{ as_doubles(pieces, dialect) }} END
{%- endmacro %}

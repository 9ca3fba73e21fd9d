{# Lists of numbers, such as embeddings. #}

{# From text such as [0.1, 0.2] or [0.1 0.2]. What is no number becomes NULL, and so does a gap between commas. #}
{% macro parsed(text) -%}
  {% from "sources/_spelling.sql" import missing %}
  {% set pieces = extract_all(text, "[^\\[\\]{},\\s]+|,\\s*,") %}
  CASE WHEN trim({{ text }}) <> '' AND lower(trim({{ text }})) NOT IN {{ missing }}
       THEN {{ as_doubles(pieces) }} END
{%- endmacro %}

{# Lists of numbers, such as embeddings. #}

{# From text such as [0.1, 0.2], [0.1 0.2] or (np.float64(0.1), ...).
   What is no number becomes NULL, and so does a gap between commas. #}
{% macro parsed(text) -%}
  {% from "sources/_spelling.sql" import missing %}
  {% set without_types = "replace(replace(%s, 'np.float64', ''), 'np.float32', '')" % text %}
  {% set pieces = extract_all(without_types, "[^\\[\\](){},\\s]+|,\\s*,") %}
  CASE WHEN trim({{ text }}) <> '' AND lower(trim({{ text }})) NOT IN {{ missing }}
       THEN {{ as_doubles(pieces) }} END
{%- endmacro %}

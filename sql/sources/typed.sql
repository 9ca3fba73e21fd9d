{# Text columns as the values that they spell. In: source, readings (column: Reading), verbatim,
   may_be_guarded, flag, largest (if given, no larger fraction fits).
   Out: those columns, and under `flag` whether the row has a value that does not fit. #}
{% from "export/_guard.sql" import unguarded %}
{% from "sources/_spelling.sql" import converted, is_out_of_range, missing, spellings, trimmed %}

{% macro misfit(value, raw, reading, is_verbatim) -%}
  CASE
  {% if reading.type == "DOUBLE" and largest %}
    WHEN abs({{ value }}) NOT BETWEEN 1e-300 AND {{ largest }} THEN {{ matches(raw, "[^eE]*[1-9].*") }}
  {% elif reading.type == "DOUBLE" %}
    WHEN {{ is_out_of_range(raw, value) }} THEN true
  {% endif %}
  {% if reading.type == "BIGINT" %}
    WHEN {{ value }}::VARCHAR = {{ raw }} THEN false
    WHEN {{ value }}::VARCHAR = {{ trimmed(raw) }} THEN false
  {% elif reading.type == "DATE" %}
    WHEN {{ value }} IS NOT NULL THEN contains({{ raw }}, ':')
  {% elif reading.style in ("comma", "grouped") %}
    {% set unmarked = "[+-]?\\d+" if reading.style == "comma" else spellings.point %}
    {% set spaced = [spellings.spaced, spellings.spaced_comma if reading.style == "comma" else spellings.spaced_point] %}
    {% set allowed = ([unmarked, spellings.comma_or_thousands, spellings[reading.style]] + spaced) | join("|") %}
    WHEN {{ value }} IS NOT NULL THEN NOT {{ matches("trim(" ~ raw ~ ")", allowed) }}
  {% elif reading.type == "TIMESTAMP" %}
    WHEN {{ value }} IS NOT NULL THEN false
  {% else %}
    {# DuckDB would read 1_0 as 10. #}
    WHEN {{ value }} IS NOT NULL THEN contains({{ raw }}, '_')
  {% endif %}
    WHEN {{ raw }} IS NULL OR {{ trimmed(raw) }} = '' THEN false
    ELSE {{ "true" if is_verbatim else "lower(trim(" ~ raw ~ ")) NOT IN " ~ missing }}
  END
{%- endmacro %}

SELECT
{% for column, reading in readings.items() %}
  {% set value = "value_" ~ loop.index %}
  {{ unguarded(value) if may_be_guarded and reading.type == "VARCHAR" else value }} AS {{ column | name }},
{% endfor %}
{% if flag %}
  false
  {% for column, reading in readings.items() %}
    {% if reading.type != "VARCHAR" %}
  OR {{ misfit("value_" ~ loop.index, "raw_" ~ loop.index, reading, column in verbatim) }}
    {% endif %}
  {% endfor %}
  AS {{ flag }}
{% endif %}
FROM (
  SELECT
  {% for column, reading in readings.items() %}
    {{ column | name }} AS raw_{{ loop.index }}, {{ converted(column | name, reading) }} AS value_{{ loop.index }},
  {% endfor %}
  FROM {{ source }}
)

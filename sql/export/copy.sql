{# Write a query's rows to a file. In: query, columns (name: type), nested, format, path. #}
{% set formula_starts = ["=", "+", "-", "@", "\t", "\r"] %}

{# A spreadsheet runs a cell that starts like a formula, unless an apostrophe leads it. #}
{% macro as_text(value) -%}
  CASE WHEN left({{ value }}, 1) IN ({{ formula_starts | map("text") | join(", ") }})
        AND NOT {{ matches(value, "[+-]?[0-9.]+") }}
       THEN '''' || {{ value }} ELSE {{ value }} END
{%- endmacro %}

COPY (
  SELECT
  {% for column, type in columns.items() %}
    {% set value = column | name %}
    {% if format == "csv" and column in nested %}
    to_json({{ value }})
    {% elif format == "csv" and type.startswith(("VARCHAR", "ENUM")) %}
    {{ as_text(value ~ "::VARCHAR") }}
    {% elif format == "json" and type in ("DOUBLE", "FLOAT") %}
    CASE WHEN isfinite({{ value }}) THEN {{ value }} END
    {% elif format == "json" and type in ("DOUBLE[]", "FLOAT[]") %}
    list_transform({{ value }}, lambda x: CASE WHEN isfinite(x) THEN x END)
    {% else %}
    {{ value }}
    {% endif %}
      AS {{ (("'" if format == "csv" and column[:1] in formula_starts else "") ~ column) | name }}{{ "," if not loop.last }}
  {% endfor %}
  FROM (
{{ query }}
  )
) TO {{ path | text }} (FORMAT {{ format }}{{ ", ARRAY true" if format == "json" }})

{# Write a query's rows to a file.
   In: rows, columns (name: type), nested, headers (name: its name in the file), casts (name: type),
   quotes_all, format, path. #}
{% from "export/_guard.sql" import guarded %}

{# DuckDB writes Infinity and NaN, which JSON lacks. A string is one token, so its words are safe. #}
{% macro strict_json(value) -%}
  array_to_string(list_transform(
    regexp_extract_all(to_json({{ value }}), '"(?:[^"\\]|\\.)*"|[^",:\[\]{}]+|.'),
    lambda token: CASE WHEN token IN ('Infinity', '-Infinity', 'NaN') THEN 'null' ELSE token END
  ), '')::JSON
{%- endmacro %}

COPY (
  SELECT
  {% for column, type in columns.items() %}
    {% set value = column | name %}
    {% if column in casts %}
    {{ value }}::{{ casts[column] }}
    {% elif format == "csv" and column in nested %}
    to_json({{ value }})
    {% elif format == "csv" and type.startswith(("VARCHAR", "ENUM")) %}
    {{ guarded(value ~ "::VARCHAR") }}
    {% elif format == "json" and type in ("DOUBLE", "FLOAT") %}
    CASE WHEN isfinite({{ value }}) THEN {{ value }} END
    {% elif format == "json" and column in nested and ("DOUBLE" in type or "FLOAT" in type) %}
    {{ strict_json(value) }}
    {% else %}
    {{ value }}
    {% endif %}
      AS {{ headers[column] | name }}{{ "," if not loop.last }}
  {% endfor %}
  FROM {{ rows }}
) TO {{ path | text }} (FORMAT {{ format }}{{ ", ARRAY true" if format == "json" }}{{ ", FORCE_QUOTE *" if quotes_all }})

{# NAME_predict: the model written out in full, so that it reads no table but the one it is given.
   In: inputs, tables (name: columns, each with its values as JSON), predictions. #}
(source) AS TABLE
WITH {{ inputs.table }} AS MATERIALIZED (
  SELECT *, {{ serial_number }} AS {{ inputs.number }} FROM query_table(source)
)
{% for name, columns in tables.items() %}
, {{ name }} AS (
  SELECT
  {% for column in columns %}
    unnest(from_json({{ column.json | text }}, '["{{ column.type }}"]')) AS {{ column.name }}{{ "," if not loop.last }}
  {% endfor %}
)
{% endfor %}
{{ predictions.query }}

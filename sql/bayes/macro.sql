{# NAME_predict: the model written out in full, so that it reads no table but the one it is given.
   In: number, tables (name: a query that holds the values), predictions. #}
(source) AS TABLE
WITH _sqlmine_inputs AS MATERIALIZED (SELECT *, {{ serial_number }} AS {{ number }} FROM query_table(source))
{% for name, columns in tables.items() %}
, {{ name }} AS (
  SELECT {% for column, (type, values) in columns.items() %}unnest(from_json({{ values | text }}, '["{{ type }}"]')) AS {{ column }}{{ ", " if not loop.last }}{% endfor %}

)
{% endfor %}
{{ predictions }}

{# A saved result's view, for its public table. A measure that the database has no number for is NULL, as in JSON.
   In: rows, columns (name: type), types. Out: those columns. #}
SELECT
{% for column, type in columns.items() %}
  {% set value = column | name %}
  {% if type == "DOUBLE" %}
    CASE
      WHEN isnan({{ value }}) AND NOT {{ types.has_nan }} THEN NULL
      WHEN isinf({{ value }}) AND NOT {{ types.has_infinity }} THEN NULL
      ELSE {{ value }}
    END AS {{ value }},
  {% else %}
    {{ value }},
  {% endif %}
{% endfor %}
FROM {{ rows }}

{# A cell that is neither true nor false. In: source, columns. Out: its column's index, its value. #}
{% from "baskets/_cells.sql" import yes, no %}
{% macro stray_in(column) -%}
  min(CASE WHEN
    {% if column.is_number %}
    {{ column.sql }} NOT IN (0, 1)
    {% else %}
    lower({{ column.sql }}) NOT IN {{ yes }} AND lower({{ column.sql }}) NOT IN {{ no }}
    {% endif %}
  THEN {{ column.name | name }}::STRING END)
{%- endmacro %}
{% set strays = [] %}
{% for column in columns %}{% set _ = strays.append(stray_in(column)) %}{% endfor %}
WITH by_column AS (SELECT {{ list(strays) }} AS strays FROM {{ source }})
SELECT place, value
FROM (SELECT {{ explode_numbered("strays", "place", "value") }} FROM by_column)
WHERE value IS NOT NULL
ORDER BY place
LIMIT 1

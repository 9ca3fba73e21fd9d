{# What speaks against a column being one item's. In: source, columns.
   Out: a column's index and, in this order of weight: "stray" and a cell that is neither true, false nor a number;
   "span" if such cells are all dates, periods or ranges; or "always" for a number other than 1 in every row. #}
{% from "baskets/_cells.sql" import yes, no %}
{% set span = "\\d{4}[-/Q].*|[\\[(].*, .*[\\])]" %}
{% macro objection(column) -%}
  {% set text = column.name | name ~ "::STRING" %}
  {% set is_stray = "lower(%s) NOT IN %s AND lower(%s) NOT IN %s" % (column.sql, yes, column.sql, no) %}
  CASE
  {% if column.is_number %}
    WHEN count(*) > 2 AND min(coalesce({{ column.sql }}, 0)) > 0 AND max({{ column.sql }}) > 1 THEN 'always:'
  {% else %}
    WHEN bool_and({{ matches(column.sql, span) }}) THEN 'span:'
    ELSE 'stray:' || min(CASE WHEN {{ is_stray }} THEN {{ text }} END)
  {% endif %}
  END
{%- endmacro %}
{% set objections = [] %}
{% for column in columns %}{% set _ = objections.append(objection(column)) %}{% endfor %}
WITH by_column AS (SELECT {{ list(objections) }} AS objections FROM {{ source }})
SELECT place, objection
FROM (SELECT {{ explode_numbered("objections", "place", "objection") }} FROM by_column)
WHERE objection IS NOT NULL
ORDER BY place

{# A cell that is neither true nor false. In: source, columns. Out: its column's index, its value. #}
{% from "baskets/_cells.sql" import yes, no %}
{% set strays = [] %}
{% for column in columns %}
  {% set is_stray = column.sql ~ " NOT IN (0, 1)" if column.is_number
       else "lower(" ~ column.sql ~ ") NOT IN " ~ yes ~ " AND lower(" ~ column.sql ~ ") NOT IN " ~ no %}
  {% set _ = strays.append("min(CASE WHEN " ~ is_stray ~ " THEN " ~ column.name | name ~ "::STRING END)") %}
{% endfor %}
SELECT place, value
FROM (SELECT {{ explode_numbered("strays", "place", "value") }} FROM (SELECT {{ list(strays) }} AS strays FROM {{ source }}))
WHERE value IS NOT NULL
ORDER BY place
LIMIT 1

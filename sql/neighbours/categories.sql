{# Each category's values, numbered in order. NULL is one too. In: rows, columns (by index). #}
{% from "classify/_categories.sql" import value_counts %}
SELECT feature, value, (row_number() OVER (PARTITION BY feature ORDER BY value NULLS LAST) - 1)::INTEGER AS code
FROM ({{ value_counts(rows, columns) }})

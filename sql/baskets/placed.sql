{# Where a taxonomy puts each item, from all its rows. A row with no item still says where its groups are.
   In: taxonomy, columns. Out: item, path (a number for its names), and for each level from 1,
   level_N and other_N: two of its names there, which are the same in sound data. #}
{% set levels = range(1, columns | length) %}
{% macro cell(level) -%}
  nullif({{ composed("trim(" ~ columns[level] | name ~ "::STRING)") }}, '')
{%- endmacro %}
WITH cells AS (
  SELECT {{ cell(0) }} AS item{% for n in levels %}, {{ cell(n) }} AS name_{{ n }}{% endfor %}

  FROM {{ taxonomy }}
),
merged AS (
  SELECT item{% for n in levels %}, min(name_{{ n }}) AS level_{{ n }}, max(name_{{ n }}) AS other_{{ n }}{% endfor %}

  FROM cells
  GROUP BY item{% for n in levels %}, CASE WHEN item IS NULL THEN name_{{ n }} END{% endfor %}

)
SELECT *, dense_rank() OVER (ORDER BY level_{{ levels | join(", level_") }}) AS path
FROM merged

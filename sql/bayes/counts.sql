{# How often each value or word occurs in each class. In: rows (gives those of one feature), kinds (index: kind), grids.
   Out: feature, value, class, n. #}
{% from "bayes/_features.sql" import counted_value, words %}
SELECT * FROM (
{% for index, kind in kinds.items() %}
  {{ "UNION ALL" if not loop.first }}
  SELECT {{ index }} AS feature, value, class, count(*) AS n
  FROM (
    SELECT class, {{ explode(words("f" ~ index)) if kind == "text" else counted_value(index, kind, grids.get(index)) }} AS value
    FROM {{ rows(index) }}
  )
  GROUP BY value, class
{% else %}
  SELECT 0 AS feature, NULL::STRING AS value, 0 AS class, 0::BIGINT AS n
{% endfor %}
)
WHERE value IS NOT NULL

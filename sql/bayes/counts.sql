{# How often each value or word occurs in each class.
   In: rows (for the index of each category and text), texts (indexes). Out: feature, value, class, n. #}
{% from "bayes/_features.sql" import words %}
SELECT * FROM (
{% for index, its_rows in rows.items() %}
  {% set value = explode(words("f" ~ index)) if index in texts else "f" ~ index %}
  {{ "UNION ALL" if not loop.first }}
  SELECT {{ index }} AS feature, value, class, count(*) AS n
  FROM (SELECT class, {{ value }} AS value FROM {{ its_rows }})
  GROUP BY value, class
{% else %}
  SELECT 0 AS feature, NULL::STRING AS value, 0 AS class, 0::BIGINT AS n
{% endfor %}
)
WHERE value IS NOT NULL

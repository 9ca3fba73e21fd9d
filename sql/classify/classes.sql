{# The classes, numbered in order. Spellings that are merged take the commonest as their label.
   In: spellings, merges_case. Out: spelling, label, class, n. #}
{% set commonest = "first_value(spelling) OVER (PARTITION BY lower(spelling::STRING) ORDER BY n DESC, spelling)" %}
SELECT spelling, label, (dense_rank() OVER (ORDER BY label) - 1)::INTEGER AS class, n
FROM (
  SELECT *, {{ commonest if merges_case else "spelling" }} AS label
  FROM {{ spellings }}
  WHERE spelling IS NOT NULL
)

{# The classes, numbered in order. In: spellings, merges_case. Out: spelling, label, class, n. #}
SELECT spelling, label, (dense_rank() OVER (ORDER BY label) - 1)::INTEGER AS class, n
FROM (
  SELECT *, {{ "first_value(spelling) OVER (PARTITION BY lower(spelling::STRING) ORDER BY n DESC, spelling)" if merges_case else "spelling" }} AS label
  FROM {{ spellings }}
  WHERE spelling IS NOT NULL
)

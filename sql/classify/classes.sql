{# The classes, numbered in order. Spellings that are merged take the commonest as their label.
   In: source, label (an expression), merges_case. Out: spelling, label, class, n; the last row may have no spelling. #}
{% set commonest = "first_value(spelling) OVER (PARTITION BY lower(spelling::STRING) ORDER BY n DESC, spelling)" %}
SELECT spelling, label, (dense_rank() OVER (ORDER BY label NULLS LAST) - 1)::INTEGER AS class, n
FROM (
  SELECT *, {{ commonest if merges_case else "spelling" }} AS label
  FROM (SELECT {{ label }} AS spelling, count(*) AS n FROM {{ source }} GROUP BY 1)
)

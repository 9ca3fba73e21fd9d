{# Two-sided Fisher's exact test of a change in confidence: twice the tail that the count lies in.
   Of the n baskets with the antecedent, then and now, x are from then and y hold the consequent.
   In: changes. Out: count, antecedent_count, count_now, antecedent_now, p_value. #}
{% from "rules/_tail.sql" import upper_tail %}
{% set counts = "count, antecedent_count, count_now, antecedent_now" %}
WITH tests AS (
  SELECT DISTINCT {{ counts }}, (antecedent_count + antecedent_now)::DOUBLE AS n,
         sign(count::{{ wide_integer }} * antecedent_now - count_now::{{ wide_integer }} * antecedent_count) AS fall
  FROM {{ changes }}
  WHERE antecedent_now > 0
),
tails AS (
  SELECT *, antecedent_count::DOUBLE AS x,
         CASE WHEN fall > 0 THEN count + count_now ELSE n - count - count_now END AS y,
         CASE WHEN fall > 0 THEN count ELSE antecedent_count - count END::DOUBLE AS k
  FROM tests
  WHERE fall <> 0
)
SELECT {{ counts }}, least(1, 2 * tail) AS p_value FROM ({{ upper_tail("tails") }})
UNION ALL
SELECT {{ counts }}, 1 FROM tests WHERE fall = 0

{# One-sided Fisher's exact test: the chance of a count this high, were the two sides independent.
   A count below the peak is handled as 1 less the lower tail.
   In: rules, groups. Out: grp, count, antecedent_count, consequent_count, rules, p_value. #}
{% from "rules/_tail.sql" import upper_tail %}
WITH tests AS (
  SELECT r.grp, count, antecedent_count, consequent_count, total::DOUBLE AS n, count(*) AS rules,
         count::DOUBLE * total > antecedent_count::DOUBLE * consequent_count AS is_upper
  FROM {{ rules }} r JOIN {{ groups }} g ON g.grp = r.grp
  GROUP BY r.grp, count, antecedent_count, consequent_count, total
),
{# The lower tail of X with Y is the upper tail of X without Y. #}
tails AS (
  SELECT *, antecedent_count::DOUBLE AS x,
         CASE WHEN is_upper THEN consequent_count ELSE n - consequent_count END AS y,
         CASE WHEN is_upper THEN count ELSE antecedent_count - count + 1 END::DOUBLE AS k
  FROM tests
)
SELECT grp, count, antecedent_count, consequent_count, rules,
       least(1, CASE WHEN is_upper THEN tail ELSE 1 - tail END) AS p_value
FROM ({{ upper_tail("tails") }})

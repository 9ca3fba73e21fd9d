{# The rules that pass the test, corrected for the number of rules tested in their group.
   In: rules, tests, alpha, correction. Out: the rules, with p_value (uncorrected). #}
WITH ranked AS (
  SELECT *, sum(rules) OVER (PARTITION BY grp) AS tested,
         sum(rules) OVER (PARTITION BY grp ORDER BY p_value) AS rank
  FROM {{ tests }}
),
{# The slack keeps a p-value that equals its bound, whichever way it was rounded. #}
bounds AS (
  SELECT grp, max(p_value) AS highest
  FROM ranked
  WHERE p_value <= '{{ alpha }}'::DOUBLE * (1 + 1e-9) * {{ {"bonferroni": "1 / tested", "bh": "rank / tested", "none": "1"}[correction] }}
  GROUP BY grp
)
SELECT r.*, t.p_value
FROM {{ rules }} r
JOIN {{ tests }} t USING (grp, count, antecedent_count, consequent_count)
JOIN bounds ON bounds.grp = r.grp AND t.p_value <= bounds.highest

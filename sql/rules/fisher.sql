{# One-sided Fisher's exact test: the chance of a count this high, were the two sides independent.

   The hypergeometric tail is summed away from its peak, where each term is a falling ratio times
   the one before; a count below the peak is handled as 1 less the lower tail. Terms further out than
   `terms` are too small to change a double.

   In: rules, groups. Out: grp, count, antecedent_count, consequent_count, rules, p_value. #}
{% macro log_choose(n, k) %}({{ log_factorial(n) }} - {{ log_factorial(k) }} - {{ log_factorial("(" ~ n ~ " - " ~ k ~ ")") }}){% endmacro %}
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
),
sized AS (
  SELECT *, least(x - k, y - k, ceil(least(
           9 * sqrt(x * y * (n - x) * (n - y) / pow(n, 3)) + 30,
           40 / greatest(1e-9, 1 - (x - k) * (y - k) / ((k + 1) * (n - x - y + k + 1)))
         )))::BIGINT AS terms
  FROM tails
),
summed AS (
  SELECT *, CASE WHEN terms < 0 THEN 0 ELSE
    exp({{ log_choose("y", "k") }} + {{ log_choose("(n - y)", "(x - k)") }} - {{ log_choose("n", "x") }})
    * {{ fold(countdown("terms"), "1e0", "rest", "j", "1 + rest * (x - k - j + 1) * (y - k - j + 1) / ((k + j) * (n - x - y + k + j))") }}
    END AS tail
  FROM sized
)
SELECT grp, count, antecedent_count, consequent_count, rules,
       least(1, CASE WHEN is_upper THEN tail ELSE 1 - tail END) AS p_value
FROM summed

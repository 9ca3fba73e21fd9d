{# The hypergeometric tail: the chance that x things drawn from n, of which y are marked, hold k marked ones or more.

   k lies above the peak, so each term is a falling ratio times the one before. Terms further out than
   `terms` are too small to change a double.

   `tails` has n, x, y and k, as doubles. Out: its columns, and tail. #}
{% macro log_choose(n, k) -%}
  ({{ log_factorial(n) }} - {{ log_factorial(k) }} - {{ log_factorial("(" ~ n ~ " - " ~ k ~ ")") }})
{%- endmacro %}

{% macro upper_tail(tails) -%}
{% set step = "1 + rest * (x - k - j + 1) * (y - k - j + 1) / ((k + j) * (n - x - y + k + j))" %}
SELECT *, CASE WHEN terms < 0 THEN 0 ELSE
  exp({{ log_choose("y", "k") }} + {{ log_choose("(n - y)", "(x - k)") }} - {{ log_choose("n", "x") }})
  * {{ fold(countdown("terms"), "1e0", "rest", "j", step) }}
  END AS tail
FROM (
  SELECT *, least(x - k, y - k, ceil(least(
           9 * sqrt(x * y * (n - x) * (n - y) / pow(n, 3)) + 30,
           40 / greatest(1e-9, 1 - (x - k) * (y - k) / ((k + 1) * (n - x - y + k + 1)))
         )))::BIGINT AS terms
  FROM {{ tails }}
)
{%- endmacro %}

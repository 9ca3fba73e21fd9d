{# Each number's moments in each class. Values are measured from a typical one, so that an offset costs no precision.
   In: rows, typical (index: value), maybe_flags (indexes), precisely.
   Out: a row for each class, in order, with six columns for each number:
   n, sum, sum of squares (or if `precisely`, the variance, which is slower),
   values other than 0 and 1, least, greatest. #}
{% from "bayes/_features.sql" import real %}
SELECT
{% for index, origin in typical.items() %}
  {% set f, moved = "f" ~ index, "(f%d - %s)" % (index, real(origin)) %}
  count({{ f }}), sum({{ moved }}), {{ "var_pop(%s)" % moved if precisely else "sum(%s * %s)" % (moved, moved) }},
  {{ "count(CASE WHEN %s NOT IN (0, 1) THEN 1 END)" % f if index in maybe_flags else "1" }},
  min({{ f }}), max({{ f }}){{ "," if not loop.last }}
{% endfor %}
FROM {{ rows }}
GROUP BY class
ORDER BY class

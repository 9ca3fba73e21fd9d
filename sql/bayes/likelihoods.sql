{# Laplace-smoothed log likelihoods of the counted values, with a column for each class.
   In: counts, features (indexes), classes, alpha.
   Out: feature, value, seen (in all classes), different (values of the feature), and for each class c:
   n_c, total_c, l_c, and own_c, which is l_c with one row of this value taken out of the class. #}
{% from "bayes/_evidence.sql" import log_share %}
WITH by_value AS (
  SELECT feature, value, sum(n)::BIGINT AS seen
  {% for c in classes %}
    , sum(CASE WHEN class = {{ c }} THEN n ELSE 0 END)::BIGINT AS n_{{ c }}
  {% endfor %}
  FROM {{ counts }}
  WHERE feature IN ({{ features | join(", ") }})
  GROUP BY feature, value
),
with_totals AS (
  SELECT *, count(*) OVER (PARTITION BY feature) AS different
  {% for c in classes %}
    , sum(n_{{ c }}) OVER (PARTITION BY feature)::BIGINT AS total_{{ c }}
  {% endfor %}
  FROM by_value
)
SELECT *
{% for c in classes %}
  , {{ log_share("n_%d" % c, "total_%d" % c, "different", alpha) }} AS l_{{ c }}
  , {{ log_share("n_%d - 1" % c, "total_%d - 1" % c, "different", alpha) }} AS own_{{ c }}
{% endfor %}
FROM with_totals

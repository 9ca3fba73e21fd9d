{# Predict each training row from all the others, with no refit: the row is subtracted from its
   class's sums, and from the sums that set the least variance. A value or word that only this row
   has is unseen.
   In: rows (number, class, features), model, moments. Out: true class, predicted class, rows. #}
{% from "bayes/_evidence.sql" import log_normal, log_share, number_lines, value_lines, words_of %}
{% from "bayes/_features.sql" import real %}
{% from "bayes/_scoring.sql" import highest, winner %}
{% set classes = model.log_priors | length %}

{# The mean and the variance of n values, once `value` is taken out. #}
{% macro mean_without(n, mean) %}({{ mean }} - (value - {{ mean }}) / nullif({{ n }} - 1, 0)){% endmacro %}
{% macro variance_without(n, mean, variance) -%}
  ({{ n }} * ({{ variance }} - (value - {{ mean }}) * (value - {{ mean }}) / nullif({{ n }} - 1, 0)) / nullif({{ n }} - 1, 0))
{%- endmacro %}

{# Lines of number, class, own (the log likelihood in that class), and l_c for the other classes. #}
WITH evidence AS (
  SELECT number, class, 0e0 AS own{% for c in range(classes) %}, 0e0 AS l_{{ c }}{% endfor %} FROM {{ rows }}
  {% if model.normals %}
  UNION ALL
  SELECT number, class, {{ log_normal("own_mean", "own_variance", model.floor) }}
    {% for c in range(classes) %}, {{ log_normal("mean_%d" % c, "variance_%d" % c, model.floor) }}{% endfor %}
  FROM (
    SELECT v.* {{ without(["centre", "spread"]) }}, v.spread AS whole_spread,
           {{ mean_without("total", "centre") }} AS centre, {{ variance_without("total", "centre", "spread") }} AS spread,
           {{ mean_without("n", "mean") }} AS own_mean, {{ variance_without("n", "mean", "variance") }} AS own_variance
    FROM {{ number_lines(rows, "number, class", model) }} v
    JOIN {{ moments }} m ON m.feature = v.feature AND m.class = v.class
  )
  {# Otherwise the other rows hold one value, and the feature is skipped. #}
  WHERE spread > whole_spread * 1e-12
  {% endif %}
  {% if model.counted %}
  UNION ALL
  SELECT number, class, CASE class {% for c in range(classes) %}WHEN {{ c }} THEN own_{{ c }} {% endfor %}END
    {% for c in range(classes) %}, l_{{ c }}{% endfor %}
  FROM {{ value_lines(rows, "number, class", model) }}
  WHERE seen > 1
  {% endif %}
  {% for index in model.texts %}
  UNION ALL
  SELECT number, class, times * {{ log_share("own_n - times", "own_total - length", "vocabulary", model.alpha) }}
    {% for c in range(classes) %}, times * {{ log_share("n_%d" % c, "total_%d" % c, "vocabulary", model.alpha) }}{% endfor %}
  FROM (
    SELECT w.number, w.class, w.times, t.*,
           {% for figure in ("n", "total") %}
           CASE w.class {% for c in range(classes) %}WHEN {{ c }} THEN {{ figure }}_{{ c }} {% endfor %}END AS own_{{ figure }},
           {% endfor %}
           t.kinds - sum(CASE WHEN t.seen = w.times THEN 1 ELSE 0 END) OVER (PARTITION BY w.number) AS vocabulary,
           sum(w.times) OVER (PARTITION BY w.number) AS length
    FROM (SELECT number, class, value, count(*) AS times FROM {{ words_of(rows, "number, class", index) }} GROUP BY ALL) w
    JOIN {{ model.tables.words }} t ON t.feature = {{ index }} AND t.value = w.value
  )
  WHERE seen > times
  {% endfor %}
),
scored AS (
  SELECT class AS actual
  {% for c in range(classes) %}
    , CASE WHEN class = {{ c }} THEN {{ real(model.own_log_priors[c]) }} + sum(own) ELSE {{ real(model.log_priors[c]) }} + sum(l_{{ c }}) END AS s{{ c }}
  {% endfor %}
  FROM evidence
  GROUP BY number, class
)
SELECT actual, {{ winner(classes) }} AS predicted, count(*) AS n
FROM (SELECT *, {{ highest(classes) }} AS best FROM scored)
GROUP BY 1, 2

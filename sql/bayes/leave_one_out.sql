{# Predict each training row from all the others, with no refit: the row is subtracted from its
   class's sums, and from the sums that set the least variance. A value or word that only this row
   has is unseen.
   In: rows (number, class, features), terms, moments. Out: number, actual, class, p0, p1, ..., n. #}
{% from "bayes/_evidence.sql" import log_share, number_lines, value_lines, words_of %}
{% from "bayes/_features.sql" import real %}
{% from "bayes/_normal.sql" import log_normal_of_line %}
{% from "bayes/_scoring.sql" import decided %}
{% set classes, alpha = terms.classes, terms.method.alpha %}

{# The mean and the variance of n values, once `value` is taken out. #}
{% macro mean_without(n, mean) -%}
  ({{ mean }} - (value - {{ mean }}) / nullif({{ n }} - 1, 0))
{%- endmacro %}
{% macro variance_without(n, mean, variance) -%}
  {% set gap, others = "(value - %s)" % mean, "nullif(%s - 1, 0)" % n -%}
  ({{ n }} * ({{ variance }} - {{ gap }} * {{ gap }} / {{ others }}) / {{ others }})
{%- endmacro %}

{# Of the columns NAME_0, NAME_1, ..., the one for the row's own class. #}
{% macro of_own_class(name) -%}
  CASE class {% for c in classes %}WHEN {{ c }} THEN {{ name }}_{{ c }} {% endfor %}END
{%- endmacro %}

{# Lines of number, class, own (the log likelihood in that class), and l_c for the other classes. #}
WITH evidence AS (
  {# An empty line, so that a row with no evidence is still scored. #}
  SELECT number, class, 0e0 AS own{% for c in classes %}, 0e0 AS l_{{ c }}{% endfor +%}
  FROM {{ rows }}

  {% if terms.normals %}
  UNION ALL
  SELECT number, class, {{ log_normal_of_line("own_mean", "own_variance", terms) }}
    {% for c in classes %}
    , {{ log_normal_of_line("mean_%d" % c, "variance_%d" % c, terms) }}
    {% endfor %}
  FROM (
    SELECT v.* {{ without(["centre", "spread"]) }},
           v.spread AS whole_spread,
           {{ mean_without("total", "centre") }} AS centre,
           {{ variance_without("total", "centre", "spread") }} AS spread,
           {{ mean_without("n", "mean") }} AS own_mean,
           {{ variance_without("n", "mean", "variance") }} AS own_variance
    FROM {{ number_lines(rows, "number, class", terms) }} v
    JOIN {{ moments }} m ON m.feature = v.feature AND m.class = v.class
  )
  {# Otherwise the other rows hold one value, and the feature is skipped. #}
  WHERE spread > whole_spread * 1e-12
  {% endif %}

  {% if terms.counted %}
  UNION ALL
  SELECT number, class, {{ of_own_class("own") }}{% for c in classes %}, l_{{ c }}{% endfor +%}
  FROM {{ value_lines(rows, "number, class", terms) }}
  WHERE seen > 1
  {% endif %}

  {% for index in terms.texts %}
  UNION ALL
  SELECT number, class, times * {{ log_share("own_n - times", "own_total - length", "vocabulary", alpha) }}
    {% for c in classes %}
    , times * {{ log_share("n_%d" % c, "total_%d" % c, "vocabulary", alpha) }}
    {% endfor %}
  FROM (
    SELECT w.number, w.class, w.times, t.*,
           {{ of_own_class("n") }} AS own_n,
           {{ of_own_class("total") }} AS own_total,
           t.different - sum(CASE WHEN t.seen = w.times THEN 1 ELSE 0 END) OVER (PARTITION BY w.number) AS vocabulary,
           sum(w.times) OVER (PARTITION BY w.number) AS length
    FROM (
      SELECT number, class, value, count(*) AS times
      FROM {{ words_of(rows, "number, class", index) }}
      GROUP BY ALL
    ) w
    JOIN {{ terms.tables["words"] }} t ON t.feature = {{ index }} AND t.value = w.value
  )
  WHERE seen > times
  {% endfor %}
),
scored AS (
  SELECT number, class AS actual
  {% for c in classes %}
    , CASE WHEN class = {{ c }} THEN {{ real(terms.log_prior(c, left_out=1)) }} + sum(own)
           ELSE {{ real(terms.log_prior(c)) }} + sum(l_{{ c }}) END AS s{{ c }}
  {% endfor %}
  FROM evidence
  GROUP BY number, class
)
SELECT number, actual, class{% for c in classes %}, p{{ c }}{% endfor %}, 1::BIGINT AS n
FROM {{ decided("scored", classes) }}

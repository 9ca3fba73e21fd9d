{# Predict each training row from all the others, with no refit: the row is subtracted from its
   class's sums, and from the sums that set the least variance. A value or word that only this row
   has is unseen.
   In: rows (number, class, features), model. Out: true class, predicted class, rows. #}
{% from "bayes/_features.sql" import real %}
{% from "bayes/_scoring.sql" import highest, log_normal, log_share, looked_up, normal_term, winner, words_of %}
{% from "classify/_sums.sql" import added %}
{% set classes = model.log_priors | length %}

{% macro of_class(values) -%}
  {% set numbers = [] %}
  {% for value in values %}{% set _ = numbers.append(real(value)) %}{% endfor %}
  {{- element(list(numbers), "r.class + 1") -}}
{%- endmacro %}

{# The mean and the variance of n values, once x is taken out. #}
{% macro mean_without(x, n, mean) %}({{ mean }} - ({{ x }} - {{ mean }}) / nullif({{ n }} - 1, 0)){% endmacro %}
{% macro variance_without(x, n, mean, variance) -%}
  ({{ n }} * ({{ variance }} - ({{ x }} - {{ mean }}) * ({{ x }} - {{ mean }}) / nullif({{ n }} - 1, 0)) / nullif({{ n }} - 1, 0))
{%- endmacro %}

WITH numbered AS (SELECT * FROM {{ rows }}),
{# A spread of NULL means that the other rows hold one value, and the feature is skipped. #}
spreads AS (
  SELECT r.*
  {% for index, normal in model.normals.items() %}
    {% set x, n, mean = "f%d" % index, real(normal.total), real(normal.mean) %}
    {% set spread = variance_without(x, n, mean, real(normal.variance)) %}
    , CASE WHEN {{ spread }} > {{ real(normal.variance * 1e-12) }} THEN {{ spread }} END AS spread_{{ index }}
    , {{ mean_without(x, n, mean) }} AS centre_{{ index }}
    , {{ of_class(normal.counts) }} AS n_{{ index }}, {{ of_class(normal.means) }} AS mean_{{ index }}
    , {{ of_class(normal.raw_variances) }} AS variance_{{ index }}
  {% endfor %}
  FROM numbered r
),
{% for index, table in model.texts.items() %}
words_{{ index }} AS (
  SELECT w.number, w.class AS own, w.times, t.*,
         t.kinds - sum(CASE WHEN t.seen = w.times THEN 1 ELSE 0 END) OVER (PARTITION BY w.number) AS vocabulary,
         sum(w.times) OVER (PARTITION BY w.number) AS length
  FROM (SELECT number, class, value, count(*) AS times FROM {{ words_of("numbered", index, "number, class") }} GROUP BY ALL) w
  JOIN {{ table }} t ON t.value = w.value
),
{% endfor %}
scored AS (
  SELECT r.class AS actual
  {% set own = [of_class(model.own_log_priors)] %}
  {% for index in model.normals %}
    {% set x, n, mean, spread = "f%d" % index, "r.n_%d" % index, "mean_%d" % index, "spread_%d" % index %}
    {% set variance = "greatest(%s, %s * %s)" % (variance_without(x, n, mean, "variance_%d" % index), spread, real(model.floor)) %}
    {% set _ = own.append("CASE WHEN %s IS NULL THEN 0 WHEN %s > 1 THEN %s ELSE %s END" % (
         spread, n, log_normal(x, mean_without(x, n, mean), variance), log_normal(x, "centre_%d" % index, spread))) %}
  {% endfor %}
    , {{ added(own) }} AS own
  {% for c in range(classes) %}
    {% set others, shared = [real(model.log_priors[c])], [] %}
    {% for index, normal in model.normals.items() %}
      {% set x, spread = "f%d" % index, "spread_%d" % index %}
      {% if not normal.counts[c] %}
        {% set term = log_normal(x, "centre_%d" % index, spread) %}
      {% elif normal.raw_variances[c] < 2 * model.floor * normal.variance %}
        {% set term = log_normal(x, real(normal.means[c]), "greatest(%s, %s * %s)" % (real(normal.raw_variances[c]), spread, real(model.floor))) %}
      {% else %}
        {% set term = normal_term(x, normal, c) %}
      {% endif %}
      {% set _ = others.append("CASE WHEN %s IS NULL THEN 0 ELSE %s END" % (spread, term)) %}
    {% endfor %}
    {% for index in model.tables %}
      {% set _ = shared.append("CASE WHEN coalesce(t{0}.seen, 0) < 2 THEN 0 WHEN r.class = {1} THEN t{0}.own_{1} ELSE t{0}.l_{1} END".format(index, c)) %}
    {% endfor %}
    {% for index in model.texts %}{% set _ = shared.append("coalesce(t%d.l_%d, 0)" % (index, c)) %}{% endfor %}
    , {{ added(others) }} AS other_{{ c }}, {{ added(shared) }} AS shared_{{ c }}
  {% endfor %}
  FROM spreads r
  {{ looked_up(model) }}
  {% for index in model.texts %}
  LEFT JOIN (
    SELECT number
    {% for c in range(classes) %}
      {% set is_own = "(own = %d)::INTEGER" % c %}
      , sum(times * {{ log_share("n_%d - times * %s" % (c, is_own), "total_%d - length * %s" % (c, is_own), "vocabulary", model.alpha) }}) AS l_{{ c }}
    {% endfor %}
    FROM words_{{ index }}
    WHERE seen > times
    GROUP BY number
  ) t{{ index }} ON t{{ index }}.number = r.number
  {% endfor %}
)
SELECT actual, {{ winner(classes) }} AS predicted, count(*) AS n
FROM (
  SELECT *, {{ highest(classes) }} AS best
  FROM (
    SELECT actual{% for c in range(classes) %}, CASE WHEN actual = {{ c }} THEN own ELSE other_{{ c }} END + shared_{{ c }} AS s{{ c }}{% endfor %}

    FROM scored
  )
)
GROUP BY 1, 2

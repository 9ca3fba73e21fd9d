{# Add `because`: the three features or words that most favour the class over the runner-up, each with
   its log likelihood ratio. In: rows, scores (with s0, s1, ...), model, names. #}
{% from "bayes/_scoring.sql" import looked_up, normal_term, words_of %}
{% set classes = model.log_priors | length %}

{% macro margin(terms) %}{{ element(list(terms), "d.class + 1") }} - {{ element(list(terms), "d.rival + 1") }}{% endmacro %}
{% macro lookup_margin(table) -%}
  {% set terms = [] %}
  {% for c in range(classes) %}{% set _ = terms.append("%s.l_%d" % (table, c)) %}{% endfor %}
  {{- margin(terms) -}}
{%- endmacro %}

{% set margins, labels = ["NULL::DOUBLE"], ["''"] %}
{% for index, normal in model.normals.items() %}
  {% set terms = [] %}
  {% for c in range(classes) %}{% set _ = terms.append(normal_term("f%d" % index, normal, c)) %}{% endfor %}
  {% set _ = margins.append(margin(terms)), labels.append(names[index] | text) %}
{% endfor %}
{% for index in model.tables %}
  {% set _ = margins.append(lookup_margin("t%d" % index)), labels.append(names[index] | text) %}
{% endfor %}

WITH decisions AS (
  SELECT number, class, CASE {% for c in range(classes) %}WHEN class <> {{ c }} AND s{{ c }} = second THEN {{ c }} {% endfor %}END AS rival
  FROM (
    SELECT *, greatest({% for c in range(classes) %}CASE WHEN class <> {{ c }} THEN s{{ c }} END{{ ", " if not loop.last }}{% endfor %}) AS second
    FROM {{ scores }}
  )
),
reasons AS (
  SELECT number, {{ element(list(labels), "place + 1") }} AS reason, weight
  FROM (
    SELECT number, {{ explode_numbered("margins", "place", "weight") }}
    FROM (
      SELECT r.number, {{ list(margins) }} AS margins
      FROM {{ rows }} r JOIN decisions d ON d.number = r.number
      {{ looked_up(model) }}
    )
  )
  {% for index, table in model.texts.items() %}
  UNION ALL
  SELECT w.number, '"' || w.value || '"', sum({{ lookup_margin("t") }})
  FROM {{ words_of(rows, index, "number") }} w
  JOIN {{ table }} t ON t.value = w.value
  JOIN decisions d ON d.number = w.number
  GROUP BY w.number, w.value
  {% endfor %}
),
ranked AS (
  SELECT number, reason || ' +' || round(weight, 2)::STRING AS reason,
         row_number() OVER (PARTITION BY number ORDER BY round(weight, 9) DESC, reason) AS rank
  FROM reasons
  WHERE weight > 1e-9
)
SELECT s.*, coalesce(top.because, 'the prior') AS because
FROM {{ scores }} s
LEFT JOIN (
  SELECT number, concat_ws('; '{% for rank in (1, 2, 3) %}, max(CASE WHEN rank = {{ rank }} THEN reason END){% endfor %}) AS because
  FROM ranked GROUP BY number
) top ON top.number = s.number

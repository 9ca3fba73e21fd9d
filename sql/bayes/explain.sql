{# Add `because`: the three features or words that most favour the class over the runner-up, each with
   its log likelihood ratio. In: rows, scores (with s0, s1, ...), model, names. #}
{% from "bayes/_evidence.sql" import evidence %}
{% set classes = model.log_priors | length %}
{% set others, logs = [], [] %}
{% for c in range(classes) %}
  {% set _ = others.append("CASE WHEN class <> %d THEN s%d END" % (c, c)), logs.append("l_%d" % c) %}
{% endfor %}
WITH decisions AS (
  SELECT number, class, array_position(others, {{ largest("others") }}) - 1 AS rival
  FROM (SELECT number, class, {{ list(others) }} AS others FROM {{ scores }})
),
reasons AS (
  SELECT d.number, coalesce('"' || word || '"', {{ element(list(names | map("text")), "feature + 1") }}) AS reason,
         sum({{ element("logs", "d.class + 1") }} - {{ element("logs", "d.rival + 1") }}) AS weight
  FROM (SELECT number, feature, word, {{ list(logs) }} AS logs FROM {{ evidence(rows, model, true) }}) e
  JOIN decisions d ON d.number = e.number
  GROUP BY d.number, feature, word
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

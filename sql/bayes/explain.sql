{# Add `because`: the three features or words that most favour the class over the runner-up, each with
   its log likelihood ratio. In: rows, scores (with s0, s1, ...), terms, names (of the features). #}
{% from "bayes/_evidence.sql" import evidence %}
{% set other_scores, logs = [], [] %}
{% for c in terms.classes %}
  {% set _ = other_scores.append("CASE WHEN class <> %d THEN s%d END" % (c, c)) %}
  {% set _ = logs.append("l_%d" % c) %}
{% endfor %}
WITH decisions AS (
  SELECT number, class, array_position(others, {{ largest("others") }}) - 1 AS runner_up
  FROM (SELECT number, class, {{ list(other_scores) }} AS others FROM {{ scores }})
),
lines AS (
  SELECT number, feature, word, {{ list(logs) }} AS logs
  FROM {{ evidence(rows, terms, with_numbers=true) }}
),
reasons AS (
  SELECT d.number,
         coalesce('"' || word || '"', {{ element(list(names | map("text")), "feature + 1") }}) AS reason,
         sum({{ element("logs", "d.class + 1") }} - {{ element("logs", "d.runner_up + 1") }}) AS weight
  FROM lines e
  JOIN decisions d ON d.number = e.number
  GROUP BY d.number, feature, word
),
ranked AS (
  SELECT number, reason || ' +' || round(weight, 2)::STRING AS reason,
         row_number() OVER (PARTITION BY number ORDER BY round(weight, 9) DESC, reason) AS rank
  FROM reasons
  WHERE weight > 1e-9
),
strongest AS (
  SELECT number,
         concat_ws('; '{% for rank in (1, 2, 3) %}, max(CASE WHEN rank = {{ rank }} THEN reason END){% endfor %})
           AS because
  FROM ranked
  GROUP BY number
)
SELECT s.*, coalesce(strongest.because, 'the prior') AS because
FROM {{ scores }} s
LEFT JOIN strongest ON strongest.number = s.number

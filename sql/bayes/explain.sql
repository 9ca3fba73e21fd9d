{# Add `because`: the three features or words that most favour the class over the runner-up, each with
   its log likelihood ratio. In: rows, scores (with runner_up), terms, names (of the features, by index). #}
{% from "bayes/_blocks.sql" import of_class %}
{% from "bayes/_evidence.sql" import evidence %}
WITH reasons AS (
  SELECT s.number,
         coalesce('"' || word || '"', {{ element(list(names | map("text")), "feature + 1") }}) AS reason,
         sum({{ of_class("class", "l_", terms.blocks) }} - {{ of_class("runner_up", "l_", terms.blocks) }}) AS weight
  FROM {{ evidence(rows, terms) }} e
  JOIN {{ scores }} s ON s.number = e.number
  GROUP BY s.number, feature, word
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
SELECT s.*, coalesce(strongest.because, 'the prior{{ " and the costs" if terms.costs }}') AS because
FROM {{ scores }} s
LEFT JOIN strongest ON strongest.number = s.number

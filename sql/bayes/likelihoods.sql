{# Laplace-smoothed log likelihoods of the counted values.
   In: counts, features (indexes), blocks, alpha.
   Out: feature, value, block, seen (in all classes), different (values of the feature), and for each slot:
   n_0, total_0 (of the feature in that class), l_0. #}
{% from "bayes/_blocks.sql" import in_blocks %}
{% from "bayes/_evidence.sql" import log_share %}
WITH wanted AS (
  SELECT * FROM {{ counts }} WHERE feature IN ({{ features | join(", ") }})
),
known AS (
  SELECT feature, value, sum(n)::BIGINT AS seen FROM wanted GROUP BY feature, value
),
by_block AS (
  SELECT feature, value, {{ quotient("class", blocks.width) }}::INTEGER AS block
  {% for slot in blocks.slots %}
    , sum(CASE WHEN class % {{ blocks.width }} = {{ slot }} THEN n END)::BIGINT AS n_{{ slot }}
  {% endfor %}
  FROM wanted
  GROUP BY 1, 2, 3
),
with_totals AS (
  SELECT feature, value, block, seen, count(*) OVER (PARTITION BY feature, block) AS different
  {% for slot in blocks.slots %}
    , coalesce(n_{{ slot }}, 0) AS n_{{ slot }}
    , coalesce(sum(b.n_{{ slot }}) OVER (PARTITION BY feature, block), 0)::BIGINT AS total_{{ slot }}
  {% endfor %}
  FROM {{ in_blocks("known", blocks) }} k
  LEFT JOIN by_block b USING (feature, value, block)
)
SELECT *
{% for slot in blocks.slots %}
  , {{ log_share("n_%d" % slot, "total_%d" % slot, "different", alpha) }} AS l_{{ slot }}
{% endfor %}
FROM with_totals

{# The groups of --by, numbered from 0, or the one group of all baskets.
   In: baskets, traits. Out: grp, segment, total, lines, pairs (of lines within a basket), longest. #}
{% set weight = "weight::BIGINT" if "weight" in traits else "1" %}
SELECT
  {% if "grp" in traits %}
  (row_number() OVER (ORDER BY segment NULLS LAST) - 1)::INTEGER AS grp, segment,
  {% else %}
  0 AS grp,
  {% endif %}
  sum({{ weight }})::BIGINT AS total,
  sum(lines)::BIGINT AS lines,
  sum(lines * (lines - 1) / 2) AS pairs,
  max(lines) AS longest
FROM {{ baskets }}
WHERE {{ weight }} > 0
{{ "GROUP BY segment" if "grp" in traits }}

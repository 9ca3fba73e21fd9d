{# The groups of --by, numbered from 0, or the one group of all baskets.
   In: baskets, blocks. Out: grp, segment, total, slots, pairs, longest. #}
{% set weight = "weight::BIGINT" if "weight" in blocks else "1" %}
SELECT
  {% if "grp" in blocks %}
  (row_number() OVER (ORDER BY segment NULLS LAST) - 1)::INTEGER AS grp, segment,
  {% else %}
  0 AS grp,
  {% endif %}
  sum({{ weight }})::BIGINT AS total,
  sum(bit_count({{ weight }}))::BIGINT AS slots,
  sum(bit_count({{ weight }}) * lines * (lines - 1) / 2) AS pairs,
  max(lines) AS longest
FROM {{ baskets }}
WHERE {{ weight }} > 0
{{ "GROUP BY segment" if "grp" in blocks }}

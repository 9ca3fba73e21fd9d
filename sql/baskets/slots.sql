{# Number the baskets within their blocks. A basket has a slot for each 1 in its binary weight.
   In: baskets, groups, keys, blocks, powers. Out: the keys, segment, the blocks, slot. #}
SELECT *, row_number() OVER (PARTITION BY {{ blocks | join(", ") }} ORDER BY basket_1) - 1 AS slot
FROM (
  SELECT {% for key in keys %}b.{{ key }}{{ ", " if not loop.last }}{% endfor %}
    {{ ", b.segment, g.grp" if "grp" in blocks }}
    {{ ", p.weight" if "weight" in blocks }}
    {{ ", b.focus" if "focus" in blocks }}
  FROM {{ baskets }} b
  {% if "grp" in blocks %}
  JOIN {{ groups }} g ON g.segment IS NOT DISTINCT FROM b.segment
  {% endif %}
  {% if "weight" in blocks %}
  JOIN (VALUES {% for power in range(powers) %}({{ 2 ** power }}::BIGINT){{ ", " if not loop.last }}{% endfor %}) p (weight)
    ON (b.weight::BIGINT & p.weight) > 0
  {% endif %}
)

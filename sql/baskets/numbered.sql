{# The lines, each with its basket's number and traits. In: catalogue, baskets, groups, keys, traits. #}
SELECT l.item, b.basket
  {{ ", g.grp" if "grp" in traits }}
  {{ ", b.weight::BIGINT AS weight" if "weight" in traits }}
  {{ ", b.focus" if "focus" in traits }}
FROM {{ catalogue.lines }} l
JOIN {{ baskets }} b ON {% for key in keys %}{{ " AND " if not loop.first }}b.{{ key }} = l.{{ key }}{% endfor %}

{% if "grp" in traits %}
 AND b.segment IS NOT DISTINCT FROM l.segment
JOIN {{ groups }} g ON g.segment IS NOT DISTINCT FROM b.segment
{% endif %}
{{ "WHERE b.weight > 0" if "weight" in traits }}

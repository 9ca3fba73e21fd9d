{# The lines, by slot. In: catalogue, slots, keys, blocks. Out: item, slot, the blocks. #}
SELECT l.item, s.slot{% for block in blocks %}, s.{{ block }}{% endfor %}

FROM {{ catalogue.lines }} l
JOIN {{ slots }} s ON {% for key in keys %}{{ " AND " if not loop.first }}s.{{ key }} = l.{{ key }}{% endfor %}
{{ " AND s.segment IS NOT DISTINCT FROM l.segment" if "grp" in blocks }}

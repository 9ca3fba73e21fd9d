{# Each basket's frequent items, once each. In: lines, items. Out: basket, weight, focus, items. #}
{% from "apriori/_search.sql" import focus_of, weight_of with context %}
SELECT l.basket, {{ weight_of("l") }} AS weight, {{ focus_of("l") }} AS focus, {{ set_of("i.id") }} AS items
FROM {{ lines }} l
JOIN {{ items }} i ON i.item = l.item{{ " AND i.grp = l.grp" if "grp" in search.traits }}
GROUP BY l.basket{% for trait in search.traits if trait != "grp" %}, l.{{ trait }}{% endfor %}

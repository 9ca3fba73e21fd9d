{# The items to mine, with an upper bound on their hits. In: catalogue, lines, blocks, named.
   Out: grp, item, label, hits. #}
{% from "baskets/_named.sql" import named_items %}
{% from "apriori/_counting.sql" import group, hits with context %}
{% if blocks %}
SELECT t.grp, i.item, i.label, t.hits
FROM {{ catalogue.items }} i
JOIN (SELECT {{ group("l") }} AS grp, item, {{ hits("1", "l") }} AS hits FROM {{ lines }} l GROUP BY ALL) t ON t.item = i.item
{% else %}
SELECT 0 AS grp, i.item, i.label, i.lines AS hits
FROM {{ catalogue.items }} i
{% endif %}
WHERE true
{% if named.exclude_items %}
  AND i.item NOT IN ({{ named_items(catalogue, named.exclude_items) }})
{% endif %}
{% if named.antecedent and named.consequent %}
  AND i.item IN ({{ named_items(catalogue, named.antecedent + named.consequent) }})
{% endif %}

{# The slots that hold some pairs. In: held, pairs, radix. Out: root, item, tier, position. #}
{% from "apriori/sparse/_pairs.sql" import pair_of with context %}
SELECT p.root, p.item, {{ "h.tier" if search.traits else "1" }} AS tier, h.position
FROM {{ held }} h
JOIN {{ pairs }} p ON {{ pair_of("p.root", "p.item") }} = h.pair

{# The signature of each itemset of three or more. In: elements, partners, words. Out: itemset, root, the signature. #}
{% from "recount/_signatures.sql" import signature %}
SELECT e.itemset, e.root{{ signature(words) }}
FROM {{ elements }} e
JOIN {{ partners }} p ON p.root = e.root AND p.item = e.item
WHERE e.size > 2
GROUP BY e.itemset, e.root

{# The partners that each basket of a root holds. With fewer than two, it holds none of the root's itemsets.
   In: lines, partners, words. Out: root, basket, the signature. #}
{% from "recount/_signatures.sql" import signature %}
SELECT p.root, r.basket{{ signature(words) }}
FROM {{ partners }} p
JOIN {{ lines }} r ON r.item = p.root
JOIN {{ lines }} l ON l.basket = r.basket AND l.item = p.item
GROUP BY p.root, r.basket
HAVING count(*) > 1

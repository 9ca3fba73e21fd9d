{# The baskets of each cohort. Those that hold an itemset of up to two items are a cohort, of that itemset's number.
   In: itemsets, elements, baskets, lines, has_later, words; with any words, signed and cohorts. Out: cohort, basket. #}
{% from "recount/_signatures.sql" import word_columns %}
SELECT s.itemset AS cohort, b.basket
FROM {{ itemsets }} s JOIN {{ baskets }} b ON b.grp = s.grp
WHERE {{ length_of("s.items") }} = 0{{ " AND " ~ length_of("s.later") ~ " = 0" if has_later }}
UNION ALL
SELECT e.itemset, l.basket
FROM {{ elements }} e JOIN {{ lines }} l ON l.item = e.item
WHERE e.size = 1
UNION ALL
SELECT e.itemset, r.basket
FROM {{ elements }} e
JOIN {{ lines }} r ON r.item = e.root
JOIN {{ lines }} l ON l.basket = r.basket AND l.item = e.item
WHERE e.size = 2 AND e.item <> e.root
{% if words %}
UNION ALL
SELECT cohort, basket FROM {{ signed }} s JOIN {{ cohorts }} c USING (root{{ word_columns(words) }})
{% endif %}

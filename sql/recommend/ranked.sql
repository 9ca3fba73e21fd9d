{# The offers, numbered from the best. In: unbeaten, antecedents. Out: rank, itemset, item, confidence, lift. #}
{% from "recommend/_order.sql" import best_first %}
SELECT row_number() OVER (ORDER BY {{ best_first("score", "consequent_size", length_of("items"), "itemset") }}) AS rank,
       itemset, item, confidence, lift
FROM {{ unbeaten }} o JOIN {{ antecedents }} a USING (itemset)

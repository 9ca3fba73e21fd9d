{# The offers, with their antecedents by number. In: applicable, antecedents.
   Out: offer, itemset, item, score, confidence, lift, consequent_size. #}
SELECT {{ serial_number }} AS offer, a.itemset, o.* {{ without(["grp", "antecedent"]) }}
FROM {{ applicable }} o JOIN {{ antecedents }} a ON a.grp = o.grp AND a.items = o.antecedent

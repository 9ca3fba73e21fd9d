{# The offers that were chosen. In: best, offers, antecedents. Out: basket, place, item, confidence, lift, because. #}
SELECT b.basket, b.place, o.item, o.confidence, o.lift, a.items AS because
FROM {{ best }} b
JOIN {{ offers }} o ON o.rank = b.rank
JOIN {{ antecedents }} a ON a.itemset = o.itemset

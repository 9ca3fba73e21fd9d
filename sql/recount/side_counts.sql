{# The count of one side of each rule. In: itemsets, counts, side. Out: id, itemset, count. #}
SELECT {{ explode("s." ~ side) }} AS id, s.itemset, coalesce(c.count, 0) AS count
FROM {{ itemsets }} s LEFT JOIN {{ counts }} c ON c.itemset = s.itemset

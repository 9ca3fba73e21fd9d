{# The money on each item of an itemset, in the baskets that hold the whole itemset.
   In: recount, elements (of the itemsets wanted), spent. Out: itemset, label, is_later, value. #}
WITH matched AS (
  SELECT m.itemset, m.cohort, e.item
  FROM (SELECT * FROM {{ recount.matches }} {{ join_first }}) m
  JOIN {{ elements }} e ON e.itemset = m.itemset
  {{ join_first }}
)
SELECT t.itemset, i.label, i.is_later, t.value
FROM (
  SELECT m.itemset, m.item, sum(s.value) AS value
  FROM matched m JOIN {{ spent }} s ON s.cohort = m.cohort AND s.item = m.item
  GROUP BY m.itemset, m.item
) t
JOIN {{ recount.items }} i ON i.item = t.item

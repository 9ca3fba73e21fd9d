{# A cohort's menu: the best offer of each item, from the antecedents that it holds.
   In: offers, matches, items. Out: cohort, item (a number), rank, depth (from 1, best first). #}
SELECT *, row_number() OVER (PARTITION BY cohort ORDER BY rank) AS depth
FROM (
  SELECT m.cohort, o.item, min(o.rank) AS rank
  FROM {{ matches }} m
  JOIN (SELECT o.rank, o.itemset, i.item FROM {{ offers }} o JOIN {{ items }} i ON i.label = o.item) o
    ON o.itemset = m.itemset
  GROUP BY m.cohort, o.item
)

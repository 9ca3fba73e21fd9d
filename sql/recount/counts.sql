{# The baskets that hold each itemset, by weight; no row for none. In: members, matches, baskets.
   Out: itemset, count. #}
SELECT m.itemset, sum(c.weight)::BIGINT AS count
FROM {{ matches }} m
JOIN (
  SELECT m.cohort, sum(b.weight)::BIGINT AS weight
  FROM {{ members }} m JOIN {{ baskets }} b ON b.basket = m.basket
  GROUP BY m.cohort
) c ON c.cohort = m.cohort
GROUP BY m.itemset

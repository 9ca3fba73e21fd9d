{# The money on each item of an itemset, in the baskets that hold the whole itemset.
   In: recount, baskets, wanted (a query of itemsets). Out: itemset, label, is_later, value. #}
WITH elements AS (SELECT * FROM {{ recount.elements }} WHERE itemset IN {{ wanted }}),
{# A cohort is asked for the items of its own itemset, or else for the partners of its root. #}
asked AS (
  SELECT itemset AS cohort, item FROM elements WHERE size <= 2
  {% if recount.cohorts %}
  UNION ALL
  SELECT c.cohort, e.item
  FROM {{ recount.cohorts }} c JOIN (SELECT DISTINCT root, item FROM elements WHERE size > 2) e ON e.root = c.root
  {% endif %}
),
spent AS (
  SELECT a.cohort, a.item, sum(l.value * b.weight) AS value
  FROM asked a
  JOIN {{ recount.members }} m ON m.cohort = a.cohort
  JOIN {{ recount.lines }} l ON l.basket = m.basket AND l.item = a.item
  JOIN {{ baskets }} b ON b.basket = m.basket
  GROUP BY a.cohort, a.item
)
SELECT t.itemset, i.label, i.is_later, t.value
FROM (
  SELECT e.itemset, e.item, sum(s.value) AS value
  FROM {{ recount.matches }} m
  JOIN elements e ON e.itemset = m.itemset
  JOIN spent s ON s.cohort = m.cohort AND s.item = e.item
  GROUP BY e.itemset, e.item
) t
JOIN {{ recount.items }} i ON i.item = t.item

{# The money that each cohort spent on the items that it is asked for: those of its own itemset, or else
   the partners of its root. In: recount, elements (of the itemsets wanted), baskets. Out: cohort, item, value. #}
WITH asked AS (
  SELECT itemset AS cohort, item FROM {{ elements }} WHERE size <= 2
  {% if recount.cohorts %}
  UNION ALL
  SELECT c.cohort, e.item
  FROM {{ recount.cohorts }} c
  JOIN (SELECT DISTINCT root, item FROM {{ elements }} WHERE size > 2) e ON e.root = c.root
  {% endif %}
),
members AS (
  SELECT m.cohort, m.basket, b.weight FROM {{ recount.members }} m JOIN {{ baskets }} b ON b.basket = m.basket
  {{ join_first }}
),
wanted AS (
  SELECT m.*, a.item FROM members m JOIN asked a ON a.cohort = m.cohort
  {{ join_first }}
)
SELECT w.cohort, w.item, sum(l.value * w.weight) AS value
FROM wanted w
JOIN {{ recount.lines }} l ON l.basket = w.basket AND l.item = w.item
GROUP BY w.cohort, w.item

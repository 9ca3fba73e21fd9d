{# The frequent itemsets that are one item longer.

   An item that is in all of an itemset's baskets is implied by it, and by all that grow from it.
   Adding such an item changes no count, so those itemsets are written down and never counted.

   In: level, counted (a query), kin. Out: key, parent (its key), grp, item (the last one added),
   items, count, hits, implied (items still to add for free), is_open (to be joined with its siblings). #}
{% from "apriori/_counting.sql" import min_count, toggled with context %}
WITH counted AS (
{{ counted.query }}
),
newly_implied AS (
  SELECT c.parent AS key, array_agg(c.item) AS items
  FROM counted c JOIN {{ level }} p ON p.key = c.parent AND p.count = c.count
  GROUP BY c.parent
),
parents AS (
  SELECT p.key, p.grp, p.items, p.count, p.hits,
         CASE WHEN n.key IS NULL THEN p.implied ELSE {{ joined("p.implied", "n.items") }} END AS implied
  FROM {{ level }} p LEFT JOIN newly_implied n ON n.key = p.key
),
children AS (
  SELECT p.key, p.grp, p.items, c.item, c.count, c.hits, p.implied, true AS is_open
  FROM counted c JOIN parents p ON p.key = c.parent
  WHERE c.count < p.count
  UNION ALL
  SELECT key, grp, items, item, count, hits, {{ filtered("implied", "other", "other > item") }}, false
  FROM (SELECT *, {{ explode("implied") }} AS item FROM parents WHERE hits >= {{ min_count("grp") }})
)
SELECT {{ toggled("c.key", "c.item") }} AS key, c.key AS parent, c.grp, c.item,
       array_append(c.items, c.item) AS items, c.count, c.hits, c.implied, c.is_open
FROM children c
{% if kin %}
{# No itemset holds an item with its own ancestor. #}
LEFT JOIN {{ kin }} kin ON kin.item = c.item
WHERE kin.item IS NULL OR NOT {{ overlap("c.items", "kin.relatives") }}
{% endif %}

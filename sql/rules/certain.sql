{# A floor on the number of rules. If an itemset is confident against its most frequent item, so is
   every split of it. In: wholes, itemsets, most (items in a consequent), min_confidence, largest_total. #}
{% from "apriori/_counting.sql" import key_of with context %}
{% from "rules/_conditions.sql" import at_least %}
SELECT coalesce(sum(CASE WHEN size - 1 <= {{ most }} THEN pow(2, size) - 2 ELSE pow(size / {{ most }}, {{ most }}) END), 0)
FROM (
  SELECT w.size, w.count, max(i.count) AS commonest
  FROM (SELECT key, size, count, {{ explode("items") }} AS item FROM {{ wholes }}) w
  JOIN {{ itemsets }} i ON i.key = {{ key_of("w.item") }} AND i.size = 1
  GROUP BY w.key, w.size, w.count
)
WHERE {{ at_least("count", "commonest", min_confidence, largest_total) }}

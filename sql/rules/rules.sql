{# One round of rules: move one more item from the antecedent to the consequent, in rising order so
   that each split is made once. That never raises the confidence, so only confident rules go on.

   In: earlier (the last round; or none, to start from the wholes), wholes, itemsets, min_confidence,
   followers (the items that a consequent may hold; or none, for all).
   Out: antecedent, consequent (keys), grp, size, count, antecedent_count, moved, last_moved. #}
{% from "apriori/_search.sql" import key_of, toggled with context %}
{% from "rules/_conditions.sql" import at_least %}
SELECT x.key AS antecedent, s.consequent, s.grp, s.size, s.count, x.count AS antecedent_count,
       s.moved::TINYINT AS moved, s.item AS last_moved
FROM (
  {% if earlier %}
  SELECT antecedent, {{ toggled("consequent", "item") }} AS consequent, grp, size, count, moved + 1 AS moved, item
  FROM (
    SELECT r.*, {{ explode("w.items") }} AS item
    FROM {{ earlier }} r
    JOIN {{ wholes }} w ON w.key = {{ xor("r.antecedent", "r.consequent") }}
  )
  WHERE item > last_moved
  {% else %}
  SELECT key AS antecedent, {{ key_of("item") }} AS consequent, grp, size, count, 1 AS moved, item
  FROM (SELECT key, grp, size, count, {{ explode("items") }} AS item FROM {{ wholes }})
  {% endif %}
) s
{% if followers %}
SEMI JOIN {{ followers }} f ON f.id = s.item
{% endif %}
{# An empty antecedent is no itemset, so this also ends the rounds. #}
JOIN {{ itemsets }} x ON x.key = {{ toggled("s.antecedent", "s.item") }}
WHERE {{ at_least("s.count", "x.count", min_confidence, search.largest_total) }}

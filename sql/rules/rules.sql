{# One round of rules: move one more item from the antecedent to the consequent, in rising order so
   that each split is made once. The first round starts from whole itemsets.
   In: wholes, itemsets, earlier (the last round), moved (its consequents' size), named,
   min_confidence, largest_total.
   Out: antecedent, consequent (keys), grp, size, count, antecedent_count, consequent_count, item. #}
{% from "apriori/_counting.sql" import key_of, toggled with context %}
{% from "rules/_conditions.sql" import at_least, containing %}
WITH splits AS (
  {% if earlier %}
  SELECT {{ toggled("antecedent", "item") }} AS antecedent, {{ toggled("consequent", "item") }} AS consequent, grp, size, count, item
  FROM (
    SELECT r.antecedent, r.consequent, r.grp, r.size, r.count, r.item AS last_moved, {{ explode("w.items") }} AS item
    FROM {{ earlier }} r JOIN {{ wholes }} w ON w.key = {{ xor("r.antecedent", "r.consequent") }}
    WHERE r.size > {{ moved + 1 }}
  )
  WHERE item > last_moved
  {% else %}
  SELECT {{ toggled("key", "item") }} AS antecedent, {{ key_of("item") }} AS consequent, grp, size, count, item
  FROM (SELECT key, grp, size, count, {{ explode("items") }} AS item FROM {{ wholes }} WHERE true{{ containing("items", named.containing) }})
  WHERE true
  {% endif %}
  {% if named.consequent %}
    AND item IN ({{ named.consequent | sum(start=[]) | join(", ") }})
  {% endif %}
)
SELECT s.antecedent, s.consequent, s.grp, s.size, s.count, x.count AS antecedent_count, y.count AS consequent_count, s.item
FROM splits s
JOIN {{ itemsets }} x ON x.key = s.antecedent
JOIN {{ itemsets }} y ON y.key = s.consequent AND y.size = {{ moved + 1 }}
WHERE {{ at_least("s.count", "x.count", min_confidence, largest_total) }}

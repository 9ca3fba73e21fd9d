{# What rules are worth. `value` is the money on the rule's items, in the baskets that hold the whole rule.
   `upside` is the baskets that hold the antecedent but not the whole consequent, times the consequent's mean
   value in the baskets that hold the whole rule. Baskets count by their weight.
   In: rules, whole and antecedent (their counts), takings, has_later. Out: id, value, upside. #}
{# The last digits of a sum depend on the order of its rows, and would change the order of the rules. #}
WITH wholes AS (SELECT itemset, round(sum(value), 6) AS value FROM {{ takings }} GROUP BY itemset),
consequents AS (
  SELECT c.id, round(sum(t.value), 6) AS value
  FROM (SELECT id, {{ explode("consequent") }} AS label FROM {{ rules }}) c
  JOIN {{ whole }} w ON w.id = c.id
  JOIN {{ takings }} t ON t.itemset = w.itemset AND t.label = c.label{{ " AND t.is_later" if has_later }}
  GROUP BY c.id
)
SELECT w.id, coalesce(wholes.value, 0) AS value, (a.count - w.count) * c.value / nullif(w.count, 0) AS upside
FROM {{ whole }} w
JOIN {{ antecedent }} a ON a.id = w.id
LEFT JOIN wholes ON wholes.itemset = w.itemset
LEFT JOIN consequents c ON c.id = w.id

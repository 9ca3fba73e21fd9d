{# Itemsets with their items as sorted labels. In: itemsets, items, keys (a query; or none, for all).
   Out: key, grp, items, size, count. #}
SELECT s.key, s.grp, {{ sorted_list("i.label") }} AS items, s.size, s.count
FROM (
  SELECT key, grp, size, count, {{ explode("items") }} AS id
  FROM {{ itemsets }}
  {% if keys %}
  WHERE key IN {{ keys }}
  {% endif %}
) s
JOIN {{ items }} i ON i.id = s.id
GROUP BY s.key, s.grp, s.size, s.count

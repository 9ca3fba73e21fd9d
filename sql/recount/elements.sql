{# The items of each itemset. One with an item that no basket has is left out. Its root is its rarest item.
   In: itemsets, items, has_later. Out: itemset, item, root, size. #}
WITH labels AS (
  SELECT itemset, grp, false AS is_later, {{ explode("items") }} AS label FROM {{ itemsets }}
  {% if has_later %}
  UNION ALL
  SELECT itemset, grp, true, {{ explode("later") }} FROM {{ itemsets }}
  {% endif %}
),
numbered AS (SELECT l.itemset, i.item FROM labels l LEFT JOIN {{ items }} i USING (grp, label, is_later)),
rooted AS (
  SELECT itemset, min(item) AS root, count(*) AS size FROM numbered GROUP BY itemset HAVING count(item) = count(*)
)
SELECT itemset, item, root, size FROM numbered JOIN rooted USING (itemset)

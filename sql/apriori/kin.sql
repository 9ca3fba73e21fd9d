{# Each item's ancestors and descendants, as numbers. In: items, ancestry. Out: item, relatives. #}
SELECT a.id AS item, array_agg(b.id) AS relatives
FROM (SELECT item, ancestor FROM {{ ancestry }} UNION ALL SELECT ancestor, item FROM {{ ancestry }}) pair
JOIN {{ items }} a ON a.item = pair.item
JOIN {{ items }} b ON b.item = pair.ancestor AND b.grp = a.grp
GROUP BY a.id

{# Each item's ancestors and descendants, as numbers. In: items, ancestry. Out: item, relatives, depth (its ancestors). #}
SELECT a.id AS item, array_agg(b.id) AS relatives, sum(is_above) AS depth
FROM (SELECT item, ancestor, 1 AS is_above FROM {{ ancestry }} UNION ALL SELECT ancestor, item, 0 FROM {{ ancestry }}) pair
JOIN {{ items }} a ON a.item = pair.item
JOIN {{ items }} b ON b.item = pair.ancestor AND b.grp = a.grp
GROUP BY a.id

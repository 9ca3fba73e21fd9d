{# The pairs of an item and its ancestor, as numbers. In: items, ancestry. Out: root, item, descendant. #}
SELECT greatest(a.id, b.id) AS root, least(a.id, b.id) AS item, a.id AS descendant
FROM {{ ancestry }} pair
JOIN {{ items }} a ON a.item = pair.item
JOIN {{ items }} b ON b.item = pair.ancestor AND b.grp = a.grp

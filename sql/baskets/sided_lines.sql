{# Paired lines, with each product replaced by its item on that side. In: items, lines. #}
SELECT l.* {{ without(["item"]) }}, i.item
FROM {{ lines }} l
LEFT JOIN {{ items }} i ON i.product = l.item AND i.is_later = l.is_later

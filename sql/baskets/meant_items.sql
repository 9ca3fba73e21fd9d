{# The items that those of the source stand for. In: items, meanings. Out: as baskets/items. #}
SELECT m.item, m.item AS label, m.item AS code, NOT m.is_own AS is_group, false AS is_later,
       sum(i.lines)::BIGINT AS lines
FROM {{ meanings }} m
JOIN {{ items }} i ON i.item = m.spelling
GROUP BY m.item, m.is_own

{# Two items for each product: bought now, and bought later. In: items, lines (which are paired).
   Out: item, product (the item of those lines), label, code, is_group, is_later, lines. #}
SELECT (row_number() OVER (ORDER BY side.is_later, i.item))::INTEGER AS item, i.item AS product,
       i.label, i.code, i.is_group, side.is_later, coalesce(seen.lines, 0) AS lines
FROM {{ items }} i
CROSS JOIN (VALUES (false), (true)) side (is_later)
LEFT JOIN (SELECT item, is_later, count(*) AS lines FROM {{ lines }} GROUP BY item, is_later) seen
  ON seen.item = i.item AND seen.is_later = side.is_later

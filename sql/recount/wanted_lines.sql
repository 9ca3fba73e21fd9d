{# The lines of items that some itemset has. In: lines, items, elements. Out: basket, item, and any value. #}
SELECT l.* {{ without(["grp", "label", "is_later"]) }}, i.item
FROM {{ lines }} l
JOIN {{ items }} i ON i.grp = l.grp AND i.label = l.label AND i.is_later = l.is_later
WHERE i.item IN (SELECT item FROM {{ elements }})

{# The lines of one basket, once for each group of rules. In: items (spellings), vocabulary, groups, by. #}
SELECT 1 AS basket_1, {{ "g.segment, " if by }}v.label
FROM {{ groups }} g
LEFT JOIN {{ vocabulary }} v ON v.spelling IN ({{ items | map("text") | join(", ") or "NULL" }})

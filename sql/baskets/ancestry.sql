{# A taxonomy as pairs. In: placed, groups (path, level, label). Out: item, is_group, ancestor. #}
SELECT p.item, false AS is_group, g.label AS ancestor
FROM {{ placed }} p
JOIN {{ groups }} g ON g.path = p.path
WHERE p.item IS NOT NULL
UNION
SELECT below.label, true, above.label
FROM {{ groups }} below
JOIN {{ groups }} above ON above.path = below.path AND above.level > below.level

{# A member of a taxonomy with two ancestors on one level. In: ancestry. #}
SELECT item, min(ancestor), max(ancestor)
FROM {{ ancestry }}
GROUP BY item, level, ancestor_level
HAVING count(*) > 1
ORDER BY ancestor_level - level, item
LIMIT 1

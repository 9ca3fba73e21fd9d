{# Every item; an empty one is none. In: lines, is_text. Out: item, label, lines. #}
SELECT item, item{{ "::STRING" if is_text }} AS label, lines
FROM (SELECT item, count(*) AS lines FROM {{ lines }} GROUP BY item)
WHERE {{ "length(" ~ stripped("item::STRING") ~ ") > 0" if is_text else "item IS NOT NULL" }}

{# Each mined item or group with each of its ancestors. In: ancestry, meanings. Out: item, ancestor. #}
SELECT own.item, above.item AS ancestor
FROM {{ meanings }} own
JOIN {{ meanings }} above ON above.spelling = own.spelling
WHERE own.is_own AND NOT above.is_own
UNION
SELECT item, ancestor FROM {{ ancestry }} WHERE is_group

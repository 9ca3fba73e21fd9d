{# Two values that differ only in letter case, if there are any. In: source, column. #}
SELECT min({{ column }}::STRING), max({{ column }}::STRING)
FROM {{ source }}
GROUP BY lower({{ column }}::STRING)
HAVING min({{ column }}::STRING) <> max({{ column }}::STRING)
ORDER BY 1
LIMIT 1

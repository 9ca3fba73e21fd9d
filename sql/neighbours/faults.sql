{# In: scores. Out: missing numbers, rows with no feature, other rows with no class, any infinity. #}
SELECT sum(gaps), count_if(is_blank), count_if(class < 0 AND NOT is_blank), bool_or(is_too_large)
FROM {{ scores }}

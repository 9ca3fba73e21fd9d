{# In: classes, spellings. Out: classes, labelled rows, unlabelled rows, a label. #}
SELECT coalesce(max(class) + 1, 0), sum(n), (SELECT max(n) FROM {{ spellings }} WHERE spelling IS NULL), min(label)
FROM {{ classes }}

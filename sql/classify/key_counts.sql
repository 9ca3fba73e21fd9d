{# In: source, key and label (expressions). Out: labelled rows, those with a key, different keys, a key. #}
SELECT count(*), count(value), count(DISTINCT value), min(value::STRING)
FROM (SELECT {{ key }} AS value FROM {{ source }} WHERE {{ label }} IS NOT NULL)

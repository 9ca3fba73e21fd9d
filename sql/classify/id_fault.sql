{# The first labelled row whose id is missing or taken. In: source, key and label (expressions).
   Out: the id, the row, counting from 1, and the first row with that id. #}
SELECT id::STRING, number, earliest
FROM (
  SELECT id, number, min(number) OVER (PARTITION BY id) AS earliest
  FROM (
    SELECT row_number() OVER ({{ any_order(serial_number) }}) AS number, {{ key }} AS id, {{ label }} AS label
    FROM {{ source }}
  )
  WHERE label IS NOT NULL
)
WHERE id IS NULL OR number > earliest
ORDER BY number
LIMIT 1

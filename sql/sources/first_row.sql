{# The first row that holds a value, counting from 1. In: source, column, value. #}
SELECT min(number) + 1
FROM (
  SELECT row_number() OVER ({{ any_order(serial_number) }}) - 1 AS number, {{ column | name }}::STRING AS value
  FROM {{ source }}
)
WHERE trim(value) = {{ value | text }}

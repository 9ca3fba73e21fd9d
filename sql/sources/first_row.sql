{# The first row that holds a value, counting from 1. In: source, column, value. #}
SELECT min(number) + 1
FROM (SELECT {{ serial_number }} AS number, {{ column | name }}::STRING AS value FROM {{ source }})
WHERE trim(value) = {{ value | text }}

{# The first list that is not sound. In: source, vector (an expression), width, limit.
   Out: its row, counting from 1, its length, and those of its numbers that cannot be used. #}
{% set unusable = filtered("numbers", "x", "x IS NULL OR abs(x::DOUBLE) > " ~ limit) %}
SELECT number, {{ length_of("numbers") }}, {{ unusable }}
FROM (SELECT row_number() OVER ({{ any_order(serial_number) }}) AS number, {{ vector }} AS numbers FROM {{ source }})
WHERE {{ length_of("numbers") }} <> {{ width }} OR {{ length_of(unusable) }} > 0
ORDER BY number
LIMIT 1

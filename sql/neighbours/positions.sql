{# Each row's position, from 1, where the engine's own numbers have gaps. In: source. #}
SELECT number, (row_number() OVER (ORDER BY number))::BIGINT AS id
FROM (SELECT {{ serial_number }} AS number FROM {{ source }})

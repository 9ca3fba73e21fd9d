{# A value that Parquet cannot hold. In: rows, column, type, stored (the type that it is written as). #}
{% set value = column | name %}
SELECT {{ value }}::VARCHAR
FROM {{ rows }}
{% if type == "INTERVAL" %}
WHERE microsecond({{ value }}) % 1000 <> 0
{% else %}
WHERE TRY_CAST(TRY_CAST({{ value }} AS {{ stored }}) AS {{ type }}) IS DISTINCT FROM {{ value }}
{% endif %}
LIMIT 1

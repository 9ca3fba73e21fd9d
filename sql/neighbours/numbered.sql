{# In: rows. #}
SELECT *, {{ serial_number }} AS number FROM {{ rows }}

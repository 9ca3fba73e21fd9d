{# A copy of the rows to label, numbered in order. In: source, number (the new column's name). #}
SELECT {% for column in source.columns %}{{ column | name }}, {% endfor %}{{ serial_number }} AS {{ number }}
FROM {{ source }}

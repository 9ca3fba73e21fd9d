{# A workbook's number cells lose their mark, and take the decimal mark that their column is read with.
   In: source, readings (column: Reading). Out: those columns, as text. #}
{% from "sources/_spelling.sql" import number_mark %}
SELECT
{% for column, reading in readings.items() %}
  {% set value = column | name %}
  CASE WHEN suffix({{ value }}, {{ number_mark | text }})
       THEN replace({{ value }}[:-2], '.', '{{ "," if reading.style == "comma" else "." }}')
       ELSE {{ value }} END AS {{ value }},
{% endfor %}
FROM {{ source }}

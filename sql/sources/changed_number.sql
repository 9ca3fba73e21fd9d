{# A value that a double would not give back: an identifier letter for letter, any other number digit for digit.
   In: source, column, reading, is_identifier. #}
{% from "sources/_spelling.sql" import converted, digits %}
{% macro significant(number) %}trim(regexp_replace({{ number }}, '\D', '', 'g'), '0'){% endmacro %}
SELECT written
FROM (
  SELECT trim({{ column | name }}) AS written, {{ converted(column | name, reading) }}::VARCHAR AS given_back
  FROM {{ source }}
)
{% if is_identifier %}
WHERE written <> given_back
{% else %}
{# A number with an exponent never claimed to be exact. #}
WHERE NOT contains(lower(written), 'e')
  AND {{ significant(digits("written", reading.style)) }} <> {{ significant("split_part(given_back, 'e', 1)") }}
{% endif %}
LIMIT 1

{# Whether a text column holds only numbers with one unit. In: source, column, pattern.
   Out: that, and whether any has a fraction. #}
{% from "sources/_spelling.sql" import missing %}
SELECT bool_and({{ matches("value", pattern) }}), bool_or({{ matches("value", "[-+]?\\d*[.,]\\d.*") }})
FROM (SELECT DISTINCT trim({{ column | name }}::STRING) AS value FROM {{ source }})
WHERE value <> '' AND lower(value) NOT IN {{ missing }}

{# Words such as NA that fill up short rows: they stand in the last column, and never in the first.
   In: source, first, last. #}
{% from "sources/_spelling.sql" import missing %}
SELECT DISTINCT trim({{ last | name }}::STRING) FROM {{ source }} WHERE lower(trim({{ last | name }}::STRING)) IN {{ missing }}
EXCEPT
SELECT trim({{ first | name }}::STRING) FROM {{ source }} WHERE lower(trim({{ first | name }}::STRING)) IN {{ missing }}

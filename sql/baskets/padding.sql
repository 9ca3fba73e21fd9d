{# Words such as NA that fill up short rows: they stand in the last column, and never in the first.
   In: source, first, last. #}
{% from "sources/_spelling.sql" import missing %}
{% for column in [last, first] %}
{% set cell = "trim(" ~ column | name ~ "::STRING)" %}
SELECT DISTINCT {{ cell }} FROM {{ source }} WHERE lower({{ cell }}) IN {{ missing }}
{{ "EXCEPT" if loop.first }}
{% endfor %}

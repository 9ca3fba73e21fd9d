{# The items in quotes that hold an escape, such as "caf\u00e9". In: lines. #}
{% from "sources/_cells.sql" import in_quotes %}
SELECT DISTINCT item FROM {{ lines }} WHERE contains(item, {{ "\\" | text }}) AND {{ matches("item", in_quotes) }}

{# A value that another database would not keep as it is, if there is one. In: rows, route, types. #}
{% from "remote/_sending.sql" import is_kept %}
SELECT value::VARCHAR
FROM (SELECT {{ route.name | name }} AS value FROM {{ rows }})
WHERE NOT {{ is_kept("value", route.given, route.room, types) }}
LIMIT 1

{# Rows as the driver of another database takes them. In: rows, routes, types. Out: a column for each route. #}
{% from "remote/_sending.sql" import sent %}
SELECT
{% for route in routes %}
  {{ sent("given." ~ route.name | name, route.given, route.room, types) | trim }},
{% endfor %}
FROM {{ rows }} AS given

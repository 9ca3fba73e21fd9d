{# The training rows of some points, each with its name and its place among those of its point.
   In: members, ids (or none). #}
{% macro named(pairs) -%}
(
  SELECT *, row_number() OVER (PARTITION BY point ORDER BY id) AS place
  FROM (
    SELECT m.point, {{ "i.id" if ids else "m.number + 1" }} AS id
    FROM {{ members }} m
    {% if ids %}
    JOIN {{ ids }} i ON i.number = m.number
    {% endif %}
    WHERE m.point IN (SELECT point FROM {{ pairs }})
  )
)
{%- endmacro %}

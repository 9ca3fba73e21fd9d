{# The distance query: for each group of queries, the cells of training points within its radius.

   Groups, cells and districts (runs of cells) are boxes. No two points are nearer than their boxes
   are, so a cell left out here holds no neighbour. Districts rule out most cells in bulk.

   In: groups, districts, cells (each with low_i and high_i on some axes), categories (for each axis,
   whether it holds codes), power. Out: grp, cell, distance (reduced). #}
{% macro box_distance(a, b) -%}
  {% set terms = [] %}
  {% for is_category in categories %}
    {% set gap = "greatest(%s.low_%d - %s.high_%d, %s.low_%d - %s.high_%d, 0)" % (a, loop.index0, b, loop.index0, b, loop.index0, a, loop.index0) %}
    {% set _ = terms.append("least(" ~ gap ~ ", 1)" if is_category else gap ~ " * " ~ gap if power == 2 else gap) %}
  {% endfor %}
  {{- terms | join("\n    + ") if power else "greatest(" ~ terms | join(",\n    ") ~ ")" -}}
{%- endmacro %}
SELECT grp, cell, distance
FROM (
  SELECT g.grp, c.cell, g.radius,
    {{ box_distance("g", "c") }} AS distance
  FROM {{ groups }} g
  {% if districts %}
  JOIN {{ districts }} d ON
    {{ box_distance("g", "d") }} <= g.radius
  JOIN {{ cells }} c ON c.district = d.district
  {% else %}
  CROSS JOIN {{ cells }} c
  {% endif %}
)
WHERE distance <= radius

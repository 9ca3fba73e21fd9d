{# The distance query: for each group of queries, the districts of training points within its reach.

   A district is a ball that holds a run of cells. A group is a ball that holds each of its queries
   with all of that query's neighbours. Where two balls do not meet, no neighbour is lost.

   In: groups, districts (number, radius, and the centre as x0, x1, ...), axes. Out: grp, district. #}
{% macro balls(table) -%}
  (SELECT number, radius, array_value({% for axis in range(axes) %}x{{ axis }}{{ ", " if not loop.last }}{% endfor %}) AS centre FROM {{ table }})
{%- endmacro %}
SELECT g.number AS grp, d.number AS district
FROM {{ balls(groups) }} g
JOIN {{ balls(districts) }} d ON array_distance(g.centre, d.centre) <= g.radius + d.radius

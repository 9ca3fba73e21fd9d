{# The distance query: for each bundle of queries, the regions of training points within its reach.

   A region is a ball that holds a run of cells. A bundle is a ball that holds each of its queries
   with all of that query's neighbours. Where two balls do not meet, no neighbour is lost.

   In: bundles, regions (number, radius, and the centre as x0, x1, ...), axes. Out: bundle, region. #}
{% macro balls(table) -%}
(
  SELECT number, radius,
         array_value({% for axis in range(axes) %}x{{ axis }}{{ ", " if not loop.last }}{% endfor %}) AS centre
  FROM {{ table }}
)
{%- endmacro %}
SELECT b.number AS bundle, r.number AS region
FROM {{ balls(bundles) }} b
JOIN {{ balls(regions) }} r ON array_distance(b.centre, r.centre) <= b.radius + r.radius

{# How often each value of a flag, or each point of a grid, occurs in each class.
   In: rows, grids (by index; none for a flag). Out: feature, value, class, n. #}
{% from "bayes/_features.sql" import cells, point %}
{% set points = {} %}
{% for index, grid in grids.items() %}{% set _ = points.update({index: point(index, grid)}) %}{% endfor %}
SELECT feature, value::STRING AS value, class, n
FROM (SELECT feature, value, class, count(*) AS n FROM {{ cells(rows, "class", points) }} GROUP BY ALL)

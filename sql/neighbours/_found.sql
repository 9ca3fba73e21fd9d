{# The distance query, as steps of a WITH clause. It follows `_sqlmine_given` (query, f0, f1, ..., and a radius
   if k is none), and ends in `_sqlmine_found`: at least each query's k nearest points, or those within its radius.
   In: points, cells, cell_size, axes, vector_type, k, and what _distance.sql needs. #}
{% from "neighbours/_distance.sql" import double, product, scaled, span, to_cell with context %}
{% set rounding = 2 ** -22 if vector_type == "FLOAT" else 2 ** -50 %}
{% set margin = double(1 + 1e-8 + 4 * axes * rounding) %}

{# A query's vectors take the stored type. `slack` covers what that, and the cosine's rounding, can lose. #}
_sqlmine_queries AS (
  SELECT query{{ ", radius" if k is none }}
  {% for feature in features %}
    {% set column = "f" ~ loop.index0 %}
    , {{ as_vector(column, vector_type, feature.width) if feature.kind == "vector" else column }} AS {{ column }}
  {% endfor %}
  {% if metric == "cosine" %}
    , sqrt({{ product("g", "g", true) }}) AS length, {{ double(4 * (axes * rounding) ** 0.5) }} AS slack
  {% else %}
    , 1e-150
    {% for feature in features %}
      {% set own = as_vector("f" ~ loop.index0, "DOUBLE", feature.width) if feature.kind == "vector" %}
      {% if feature.kind == "vector" and vector_type == "FLOAT" %}
      + {{ scaled("(1e-15 + %s * sqrt(%s))" % (double(axes * rounding), inner_product(own, own)), feature) }}
      {% endif %}
    {% endfor %} AS slack
  {% endif %}
  FROM _sqlmine_given g
),
_sqlmine_gaps AS (
  SELECT q.query, c.cell, {{ to_cell("c", "q") }} AS gap, {{ "0e0" if has_boxes else "c.radius" }} AS radius
  FROM {{ cells }} c CROSS JOIN _sqlmine_queries q
),
{% if k is none %}
_sqlmine_bounds AS (SELECT query, radius * {{ margin }} + slack AS bound FROM _sqlmine_queries),
{% else %}
{# Bound: the k-th nearest point of the nearest few cells. #}
_sqlmine_homes AS (
  SELECT query, cell
  FROM (SELECT query, cell, row_number() OVER (PARTITION BY query ORDER BY gap) AS place FROM _sqlmine_gaps)
  WHERE place <= 4 + {{ quotient("3 * " ~ k, cell_size) }}
),
_sqlmine_bounds AS (
  SELECT query, CASE WHEN count(*) < {{ k }} THEN 'inf'::DOUBLE ELSE max(reach) END AS bound
  FROM (
    SELECT *, row_number() OVER (PARTITION BY query ORDER BY reach) AS place
    FROM (
      SELECT q.query, {{ span("p", "q") }} * {{ margin }} + q.slack AS reach
      FROM _sqlmine_homes h
      JOIN {{ points }} p ON p.cell = h.cell
      JOIN _sqlmine_queries q ON q.query = h.query
    )
  )
  WHERE place <= {{ k }}
  GROUP BY query
),
{% endif %}
{# Find: the cells within that bound, and then their points that are. #}
_sqlmine_near AS (
  SELECT g.query, g.cell, b.bound
  FROM _sqlmine_gaps g
  JOIN _sqlmine_bounds b ON b.query = g.query
  WHERE g.gap <= (g.radius + b.bound) * {{ margin }}
),
_sqlmine_found AS (
  SELECT n.query, p.*
  FROM _sqlmine_near n
  JOIN {{ points }} p ON p.cell = n.cell
  JOIN _sqlmine_queries q ON q.query = n.query
  WHERE {{ span("p", "q") }} <= n.bound
)

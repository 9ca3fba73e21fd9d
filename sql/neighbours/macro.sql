{# NAME_neighbours: the distance query and the ranking, for any DuckDB client.
   In: inputs, rows, categories, total, and what _found.sql and ranked.sql need. #}
{% from "classify/_sums.sql" import all_missing %}
{% from "neighbours/_distance.sql" import distance, double, product with context %}
(source, k := 5) AS TABLE
{# Checked once. #}
{% set k = "(SELECT k FROM _sqlmine_k)" %}
WITH _sqlmine_k AS (
  SELECT CASE WHEN k BETWEEN 1 AND {{ total }} AND k = floor(k) THEN k::BIGINT
              ELSE error('k must be a whole number from 1 to {{ total }}') END AS k
),
{{ inputs.table }} AS MATERIALIZED (SELECT *, {{ serial_number }} AS {{ inputs.number }} FROM query_table(source)),
_sqlmine_given AS MATERIALIZED (
  SELECT number AS query
  {% for feature in features %}
    {% set column = "f" ~ loop.index0 %}
    {% if feature.kind == "category" %}
    , coalesce((SELECT code FROM {{ categories }} WHERE feature = {{ loop.index0 }}
                AND value IS NOT DISTINCT FROM {{ column }}), -1)
    {%- else %}
    , coalesce({{ column }}, {{ vector_of(feature.means) if feature.kind == "vector" else double(feature.means[0]) }})
    {%- endif %} AS {{ column }}
  {% endfor %}
  FROM {{ rows }}
  WHERE NOT {{ all_missing(features | length) }}
),
{% with k = "k" %}{% include "neighbours/_found.sql" %}{% endwith %},
{# The cosine of parallel vectors misses 1 by its rounding. #}
_sqlmine_pairs AS MATERIALIZED (
  SELECT query, point, class, {{ "if(distance < 1e-14, 0e0, distance)" if metric == "cosine" else "distance::DOUBLE" }}
         AS distance
  FROM (
    SELECT p.query, p.point, p.class, {{ distance("p", "q", exactly=true) }} AS distance
    FROM _sqlmine_found p
    JOIN (SELECT *{{ ", sqrt(" ~ product("g", "g", true) ~ ") AS length" if metric == "cosine" }} FROM _sqlmine_given g) q
      ON q.query = p.query
  )
)
{% with pairs = "_sqlmine_pairs" %}{% include "neighbours/ranked.sql" %}{% endwith %}

ORDER BY 1, 2

{# The points that may be neighbours of a few queries. NumPy measures them exactly.
   In: queries (each column's values), radii or k, and what _found.sql needs. Out: rows of points, cells_searched. #}
{% from "neighbours/_distance.sql" import double with context %}
WITH _sqlmine_given AS (
{% for query in range(queries.f0 | length) %}
  {{ "UNION ALL" if not loop.first }}
  SELECT {{ query }} AS query{% if radii %}, {{ radii[query] | text }}::DOUBLE AS radius{% endif %}

  {% for feature in features %}
    {% set value = queries["f" ~ loop.index0][query] %}
    , {{ value if feature.kind == "category" else (double if feature.kind == "number" else vector_of)(value) }}
      AS f{{ loop.index0 }}
  {% endfor %}
{% endfor %}
),
{% include "neighbours/_found.sql" %}

SELECT {{ "DISTINCT" if queries.f0 | length > 1 }} f.* {{ without(["query"]) }},
       (SELECT count(*) FROM _sqlmine_near) AS cells_searched
FROM _sqlmine_found f

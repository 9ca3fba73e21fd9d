{# From the scores s0, s1, ... to a class. #}
{% from "classify/_sums.sql" import added %}

{% macro highest(classes) -%}
  greatest({% for c in classes %}s{{ c }}{{ ", " if not loop.last }}{% endfor %})
{%- endmacro %}

{# The class with the highest score, which `best` holds. A tie, within rounding, goes to the first. #}
{% macro winner(classes) -%}
  {% set least_tied = "best - 1e-9 - abs(best) * 1e-14" -%}
  CASE {% for c in classes %}WHEN s{{ c }} >= {{ least_tied }} THEN {{ c }} {% endfor %}END
{%- endmacro %}

{# Rows of s0, s1, ..., with more columns: best, class, probability, p0, p1, ... #}
{% macro decided(scored, classes) -%}
{% set odds = [] %}
(
  SELECT *, 1 / total AS probability{% for c in classes %}, odds{{ c }} / total AS p{{ c }}{% endfor +%}
  FROM (
    {% for c in classes %}{% set _ = odds.append("odds%d" % c) %}{% endfor %}
    SELECT *, {{ added(odds) }} AS total
    FROM (
      {# Odds against the best class, which cannot all underflow. #}
      SELECT *, {{ winner(classes) }} AS class{% for c in classes %}, exp(s{{ c }} - best) AS odds{{ c }}{% endfor +%}
      FROM (SELECT *, {{ highest(classes) }} AS best FROM {{ scored }})
    )
  )
)
{%- endmacro %}

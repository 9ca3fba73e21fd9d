{# Rows of actual, class, n, and the list of each class's probability. A row that got no class has even chances. #}
{% macro with_chances(outcomes, classes) -%}
  {% set chances = [] %}
  {% for c in range(classes) %}{% set _ = chances.append("coalesce(p%d, 1e0 / %d)" % (c, classes)) %}{% endfor %}
  (SELECT actual, class, n, {{ list(chances) }} AS chances FROM {{ outcomes }})
{%- endmacro %}

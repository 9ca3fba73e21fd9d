{# From the scores s0, s1, ... to a class. #}

{% macro highest(classes) -%}
  greatest({% for c in classes %}s{{ c }}{{ ", " if not loop.last }}{% endfor %})
{%- endmacro %}

{# The class with the highest score, which `best` holds. A tie, within rounding, goes to the first. #}
{% macro winner(classes) -%}
  {% set least_tied = "best - 1e-9 - abs(best) * 1e-14" -%}
  CASE {% for c in classes %}WHEN s{{ c }} >= {{ least_tied }} THEN {{ c }} {% endfor %}END
{%- endmacro %}

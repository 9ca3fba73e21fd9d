{# From the scores s0, s1, ... to a class. #}

{% macro highest(classes) %}greatest({% for c in range(classes) %}s{{ c }}{{ ", " if not loop.last }}{% endfor %}){% endmacro %}

{# The class with the highest score, which `best` holds. A tie goes to the first. #}
{% macro winner(classes) -%}
  CASE {% for c in range(classes) %}WHEN s{{ c }} >= best - 1e-9 - abs(best) * 1e-14 THEN {{ c }} {% endfor %}END
{%- endmacro %}

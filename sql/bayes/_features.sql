{# How features become the values that are counted and looked up. #}

{# Lower-cased words in any script. Chinese and Japanese write no spaces, so there a character is a word. #}
{% macro words(text) -%}
  {{ extract_all("lower(" ~ composed(text) ~ ")", "[一-鿿]|[^\\P{L}一-鿿](?:[^\\P{L}一-鿿]|[\\p{M}\\p{N}])*|\\p{N}(?:[^\\P{L}一-鿿]|[\\p{M}\\p{N}])*") }}
{%- endmacro %}

{% macro real(number) %}({{ "%.17e" | format(number) }}){% endmacro %}

{# The text under which feature number `index` is counted. A density counts the steps of its grid. #}
{% macro counted_value(index, kind, grid) -%}
  {% set f = "f" ~ index %}
  {% if kind == "category" %}{{ f }}
  {%- elif kind == "flag" %}CASE {{ f }} WHEN 0 THEN '0' WHEN 1 THEN '1' END
  {%- else %}CASE WHEN {{ f }} IS NOT NULL THEN round(least(greatest(({{ f }} - {{ real(grid.start) }}) / {{ real(grid.step) }}, 0), {{ grid.points - 1 }}))::INTEGER::STRING END
  {%- endif %}
{%- endmacro %}

{# How features become the values that are counted and looked up. #}

{# Lower-cased words in any script. Chinese and Japanese write no spaces, so there a character is a word. #}
{% macro words(text) -%}
  {% set ideograph = "[一-鿿]" %}
  {% set letter = "[^\\P{L}一-鿿]" %}
  {% set rest = "(?:" ~ letter ~ "|[\\p{M}\\p{N}])*" %}
  {% set word = [ideograph, letter ~ rest, "\\p{N}" ~ rest] | join("|") %}
  {{ extract_all("lower(" ~ composed(text) ~ ")", word) }}
{%- endmacro %}

{# A DOUBLE literal that loses no digit. #}
{% macro real(number) %}({{ "%.17e" | format(number) }}){% endmacro %}

{# The number of the point of a grid that is nearest to a value. #}
{% macro grid_point(value, grid) -%}
  {% set steps = "(%s - %s) / %s" % (value, real(grid.start), real(grid.step)) -%}
  round(least(greatest({{ steps }}, 0), {{ grid.points - 1 }}))::INTEGER
{%- endmacro %}

{# The text under which feature number `index` is counted. A density counts the points of its grid. #}
{% macro counted_value(index, kind, grid) -%}
  {% set f = "f" ~ index %}
  {% if kind == "category" %}{{ f }}
  {%- elif kind == "flag" %}CASE {{ f }} WHEN 0 THEN '0' WHEN 1 THEN '1' END
  {%- else %}CASE WHEN {{ f }} IS NOT NULL THEN {{ grid_point(f, grid) }}::STRING END
  {%- endif %}
{%- endmacro %}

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
  CASE
  {% for stretch in grid.stretches %}
    {% set steps = "(%s - %s) / %s" % (value, real(stretch.start), real(stretch.step)) %}
    WHEN {{ value }} {{ "IS NOT NULL" if loop.last else "< " ~ real(stretch.end) }}
    THEN {{ grid.firsts[loop.index0] }} + round(least(greatest({{ steps }}, 0), {{ stretch.points - 1 }}))::INTEGER
  {% endfor %}
  END
{%- endmacro %}

{# The whole number under which a flag, or a number with a grid, is counted. #}
{% macro point(index, grid) -%}
  {{ grid_point("f%d" % index, grid) if grid else "CASE f%d WHEN 0 THEN 0 WHEN 1 THEN 1 END" % index }}
{%- endmacro %}

{# A line of feature and value for each of some cells (index: expression) of each row, unless it is missing. #}
{% macro cells(rows, columns, expressions) -%}
(
  SELECT {{ columns }}, {{ element(list(expressions), "place + 1") }} AS feature, value
  FROM (
    SELECT {{ columns }}, {{ explode_numbered("cells", "place", "value") }}
    FROM (SELECT {{ columns }}, {{ list(expressions.values()) }} AS cells FROM {{ rows }})
  )
  WHERE value IS NOT NULL
)
{%- endmacro %}

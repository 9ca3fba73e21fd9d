{# The items of a row of attributes: column=value, or column=[from, to) for a number with cuts.
   In: columns, cuts, types. Out: a list expression. #}
{% from "baskets/_cells.sql" import written %}
{% macro cell(column) -%}
  {% set starts = cuts.get(column.name) %}
  {{ (column.name ~ "=") | text }} ||
  {% if starts %}
  CASE
    {% for value, text in starts %}
    {% set lower_end = "(-inf" if loop.first else "[" ~ loop.previtem[1] %}
    WHEN {{ column.sql }} < '{{ value }}'::DOUBLE THEN {{ (lower_end ~ ", " ~ text ~ ")") | text }}
    {% endfor %}
    WHEN {{ column.sql }} IS NOT NULL THEN {{ ("[" ~ starts[-1][1] ~ ", inf)") | text }}
  END
  {% else %}
  {{ written(column, types[column.name]) }}
  {% endif %}
{%- endmacro %}
{% set cells = [] %}
{% for column in columns %}{% set _ = cells.append(cell(column)) %}{% endfor %}
{{ list(cells) }}

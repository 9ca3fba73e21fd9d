{# How the cells of a wide table are written in items. #}

{% set yes = "('1', '1.0', 'true', 't', 'yes', 'y', 'x')" %}
{% set no = "('0', '0.0', 'false', 'f', 'no', 'n', '?')" %}

{% macro written(column, type) -%}
  {% set is_exact = type.startswith(("DATE", "TIMESTAMP")) or type.endswith(("INT", "INTEGER")) %}
  {% if is_exact %}{{ column.name | name }}::STRING
  {%- elif column.is_number %}regexp_replace({{ double_text(column.sql) }}, {{ "\\.0$" | text }}, '')
  {%- else %}{{ column.sql }}{% endif %}
{%- endmacro %}

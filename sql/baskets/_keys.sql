{# What identifies a basket of some lines: its keys, and its group if there are groups. #}

{% macro basket_of(lines, alias="") -%}
  {% for key in lines.keys %}{{ ", " if not loop.first }}{{ alias }}{{ key }}{% endfor %}
  {{- ", " ~ alias ~ "segment" if "segment" in lines.extras }}
{%- endmacro %}

{% macro same_basket(lines, a, b) -%}
  {% for key in lines.keys %}{{ " AND " if not loop.first }}{{ a }}.{{ key }} = {{ b }}.{{ key }}{% endfor %}
  {{- " AND %s.segment IS NOT DISTINCT FROM %s.segment" % (a, b) if "segment" in lines.extras }}
{%- endmacro %}

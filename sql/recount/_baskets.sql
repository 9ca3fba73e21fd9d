{# Whether two rows are of one basket. #}
{% macro same_basket(a, b, keys, roles) -%}
  {% for key in keys %}{{ " AND " if not loop.first }}{{ a }}.{{ key }} = {{ b }}.{{ key }}{% endfor %}
  {{ " AND " ~ a ~ ".segment IS NOT DISTINCT FROM " ~ b ~ ".segment" if "segment" in roles }}
{%- endmacro %}

{# Whether a saved row is for a group of the new baskets. One source may give as text what another gave as numbers. #}
{% macro same_group(saved, group, is_grouped) -%}
  {{ saved ~ ".segment::STRING IS NOT DISTINCT FROM " ~ group ~ ".segment::STRING" if is_grouped else "true" }}
{%- endmacro %}

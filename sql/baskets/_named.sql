{# The items that the user named by these spellings, as a query. #}
{% macro named_items(catalogue, spellings) -%}
  SELECT i.item FROM {{ catalogue.items }} i JOIN {{ catalogue.vocabulary }} v ON v.label = i.label
  WHERE v.is_own AND v.spelling IN ({{ spellings | map("text") | join(", ") }})
{%- endmacro %}

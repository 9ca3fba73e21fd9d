{% from "apriori/_counting.sql" import blocks_of with context %}
{# The lines of the frequent items, as numbers: item, slot, the blocks. #}
{% macro encoded(lines, items) -%}
(
  SELECT i.id AS item, l.slot{{ blocks_of("l") }}
  FROM {{ lines }} l
  JOIN {{ items }} i ON i.item = l.item{{ " AND i.grp = l.grp" if "grp" in blocks }}
)
{%- endmacro %}

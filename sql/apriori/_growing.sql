{% from "apriori/_counting.sql" import min_count with context %}
{# The itemsets of a level that need a bitmap: those that have a sibling to be joined with. #}
{% macro growing(level) -%}
  SELECT * FROM (
    SELECT key, parent, item, {{ element("items", 1) }} AS root, count(*) OVER (PARTITION BY parent) AS family
    FROM {{ level }}
    WHERE is_open AND hits >= {{ min_count("grp") }}
  )
  WHERE family > 1
{%- endmacro %}

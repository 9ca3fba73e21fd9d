{# Levels 1 and 2: count each root's slots, and the pairs in them. A root paired with itself gives its own count.
   In: slots, held (or none, for no pairs), items, radix, least, kin. Out: root, item, grp, count, hits. #}
{% from "apriori/_search.sql" import frequent_pairs with context %}
{% from "apriori/_tiers.sql" import hit_weight_in, weight_in with context %}
{% from "apriori/sparse/_pairs.sql" import item_of, root_of with context %}
{% set counts -%}
  {% if search.traits %}sum({{ weight_in("tier") }}) AS count, sum({{ hit_weight_in("tier") }}) AS hits
  {%- else %}count(*) AS count, count(*) AS hits{% endif %}
{%- endset %}
WITH counts AS (
  SELECT root, root AS item, {{ counts }} FROM {{ slots }} GROUP BY root
  {% if held %}
  UNION ALL
  SELECT {{ root_of("pair") }}, {{ item_of("pair") }}, count, hits
  FROM (SELECT pair, {{ counts }} FROM {{ held }} GROUP BY pair)
  {% endif %}
)
{{ frequent_pairs("(SELECT * FROM counts WHERE hits >= %d)" % least, items, kin) }}

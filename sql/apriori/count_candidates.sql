{# Join, prune and count. Siblings make a candidate, whose baskets are those that both of them have.
   In: bitmaps, level, size (of the level's itemsets). Out: parent, item, count, hits, for the frequent ones. #}
{% from "apriori/_counting.sql" import group, hits, min_count, siblings, toggled, total with context %}
{% set shared = "bit_count(a.bits & b.bits)" %}
SELECT parent, item, count, hits
FROM (
  SELECT a.key AS parent, b.item, {{ group("a") }} AS grp, {{ total(shared, "a") }} AS count, {{ hits(shared, "a") }} AS hits
  FROM {{ siblings(bitmaps) }}
  {% if size > 1 %}
  {# Prune: without its first item the candidate must be frequent too. More look-ups cost more than they save. #}
  SEMI JOIN {{ level }} subset ON subset.key = {{ toggled(toggled("a.key", "b.item"), "a.root") }}
  {% endif %}
  GROUP BY ALL
)
WHERE hits >= {{ min_count("grp") }}

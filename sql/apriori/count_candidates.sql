{# Join, prune and count. Siblings make a candidate, whose baskets are those that both of them have.
   In: bitmaps, level, size (of the level's itemsets). Out: parent, item, count, hits, for the frequent ones. #}
{% from "apriori/_counting.sql" import group, hits, key_of, min_count, siblings, toggled, total with context %}
{% set shared = "bit_count(a.bits & b.bits)" %}
SELECT parent, item, count, hits
FROM (
  SELECT a.key AS parent, b.item, {{ group("a") }} AS grp, {{ total(shared, "a") }} AS count, {{ hits(shared, "a") }} AS hits
  FROM {{ siblings(bitmaps) }}
  {% if size == 2 %}
  {# Prune: the two last items must be a frequent pair. At later levels, look-ups cost more than they save. #}
  SEMI JOIN {{ level }} pair ON pair.key = {{ toggled(key_of("a.item"), "b.item") }}
  {% endif %}
  GROUP BY ALL
)
WHERE hits >= {{ min_count("grp") }}

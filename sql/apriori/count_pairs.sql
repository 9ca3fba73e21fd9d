{# Sparse data: count the pairs that occur, by joining each basket with itself.
   In: occurrences. Out: parent, item, count, hits, for the frequent ones. #}
{% from "apriori/_counting.sql" import group, hits, key_of, min_count, together, total with context %}
SELECT {{ key_of("root") }} AS parent, item, count, hits
FROM (
  SELECT a.item AS root, b.item, {{ group("a") }} AS grp, {{ total("1", "a") }} AS count, {{ hits("1", "a") }} AS hits
  FROM {{ together(occurrences, occurrences) }}
  GROUP BY ALL
)
WHERE hits >= {{ min_count("grp") }}

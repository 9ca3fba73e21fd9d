{# The frequent items. In: source (bitmaps or occurrences), n (the slots in a row of it).
   Out: a level, as in next_level.sql. #}
{% from "apriori/_counting.sql" import group, hits, key_of, min_count, total with context %}
SELECT {{ key_of("item") }} AS key, {{ xor(key_of("0"), key_of("0")) }} AS parent, grp, item,
       {{ list(["item"]) }} AS items, count, hits, {{ empty_list("INTEGER") }} AS implied, true AS is_open
FROM (
  SELECT item, {{ group("s") }} AS grp, {{ total(n, "s") }} AS count, {{ hits(n, "s") }} AS hits
  FROM {{ source }} s
  GROUP BY ALL
)
WHERE hits >= {{ min_count("grp") }}

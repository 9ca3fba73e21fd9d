{# Sparse data: count the pairs that occur. In: pairs, sieve (buckets for each root: a power of two, or none).
   Out: parent, item, count, hits, for the frequent ones. #}
{% from "apriori/_counting.sql" import group, hits, item_of, key_of, min_count, root_of, total with context %}
SELECT {{ key_of(root_of("pair")) }} AS parent, {{ item_of("pair") }} AS item, count, hits
FROM (
  SELECT pair, {{ group("p") }} AS grp, {{ total("1", "p") }} AS count, {{ hits("1", "p") }} AS hits
  FROM {{ pairs }} p
  {% if sieve %}
  {# Most pairs occur once or twice. Counting them in buckets first spares making a group for each:
     no pair is more frequent than its bucket. #}
  {% set bucket = "(pair & " ~ (-radix + sieve - 1) ~ ")" %}
  WHERE {{ bucket }} IN (
    SELECT {{ bucket }} FROM {{ pairs }} p GROUP BY 1 HAVING {{ hits("1", "p") }} >= {{ min_counts | min }}
  )
  {% endif %}
  GROUP BY ALL
)
WHERE hits >= {{ min_count("grp") }}

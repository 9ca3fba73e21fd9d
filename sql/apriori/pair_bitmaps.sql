{# Sparse data: each frequent pair's baskets as a bitmap over the baskets of its rarer item, the root.
   These bitmaps are short and full, and every longer itemset with that root is mined from them.
   In: occurrences, level. Out: key, parent, root, item, chunk, the blocks, bits. #}
{% from "apriori/_counting.sql" import bits_of, blocks_of, chunk_of, key_of, toggled, together with context %}
{% from "apriori/_growing.sql" import growing with context %}
WITH pairs AS ({{ growing(level) }}),
roots AS (SELECT * FROM {{ occurrences }} WHERE item IN (SELECT root FROM pairs)),
partners AS (SELECT * FROM {{ occurrences }} WHERE item IN (SELECT item FROM pairs))
SELECT {{ toggled(key_of("root"), "item") }} AS key, {{ key_of("root") }} AS parent, *
FROM (
  SELECT a.item AS root, b.item, {{ chunk_of("a.position") }} AS chunk{{ blocks_of("a") }}, {{ bits_of("a.position") }} AS bits
  FROM {{ together("roots", "partners") }}
  SEMI JOIN pairs ON pairs.root = a.item AND pairs.item = b.item
  GROUP BY ALL
)

{# Gives a bit to each item that shares an itemset of three or more with a root.
   In: elements. Out: root, item, word, flag. #}
{% from "recount/_signatures.sql" import word_bits %}
SELECT root, item, {{ quotient("place", word_bits) }} AS word, 1::BIGINT << (place % {{ word_bits }})::INTEGER AS flag
FROM (
  SELECT root, item, row_number() OVER (PARTITION BY root ORDER BY item) - 1 AS place
  FROM {{ elements }}
  WHERE size > 2 AND item <> root
  GROUP BY root, item
)

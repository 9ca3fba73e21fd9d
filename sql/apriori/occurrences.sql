{# Sparse data: each item's baskets, once each, numbered from 0. The rows come out together by item,
   which keeps the count of pairs within the processor's cache.
   In: lines, items. Out: item, slot, the blocks, position. #}
{% from "apriori/_counting.sql" import blocks_of with context %}
{% from "apriori/_encoded.sql" import encoded with context %}
SELECT item, slot{{ blocks_of("o") }}, position
FROM (
  SELECT *, (dense_rank() OVER baskets - 1)::INTEGER AS position, lag(slot) OVER baskets AS previous
  FROM {{ encoded(lines, items) }} l
  WINDOW baskets AS (PARTITION BY item{{ blocks_of("l") }} ORDER BY slot)
) o
WHERE previous IS DISTINCT FROM slot

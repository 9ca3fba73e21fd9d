{# Sparse data: each item's baskets, numbered from 0. The rows come out together by item, which keeps
   the count of pairs within the processor's cache.
   In: contents. Out: item, slot, the blocks, position. #}
{% from "apriori/_counting.sql" import blocks_of with context %}
SELECT *, (row_number() OVER (PARTITION BY item{{ blocks_of("o") }}{{ any_order("slot") }}) - 1)::INTEGER AS position
FROM (SELECT {{ explode("items") }} AS item, slot{{ blocks_of("c") }} FROM {{ contents }} c) o

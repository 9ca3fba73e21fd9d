{# Dense data: each item's baskets as a bitmap over all baskets. A repeated line sets the same bit.
   In: lines, items. Out: key, parent, item, chunk, the blocks, bits. #}
{% from "apriori/_counting.sql" import bits_of, blocks_of, chunk_of, key_of with context %}
{% from "apriori/_encoded.sql" import encoded with context %}
SELECT {{ key_of("item") }} AS key, {{ xor(key_of("0"), key_of("0")) }} AS parent, *
FROM (
  SELECT item, {{ chunk_of("slot") }} AS chunk{{ blocks_of("l") }}, {{ bits_of("slot") }} AS bits
  FROM {{ encoded(lines, items) }} l
  GROUP BY ALL
)

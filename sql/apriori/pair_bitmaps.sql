{# Sparse data: each frequent pair's baskets as a bitmap over the baskets of its rarer item, the root.
   These bitmaps are short and full, and every longer itemset with that root is mined from them.
   In: pairs, growing. Out: key, parent, item, chunk, the blocks, bits. #}
{% from "apriori/_counting.sql" import bits_of, blocks_of, chunk_of, item_of, key_of, pair_of, root_of, toggled with context %}
SELECT {{ toggled(key_of(root_of("pair")), item_of("pair")) }} AS key, {{ key_of(root_of("pair")) }} AS parent,
       {{ item_of("pair") }} AS item, chunk{{ blocks_of("b") }}, bits
FROM (
  SELECT pair, {{ chunk_of("position") }} AS chunk{{ blocks_of("p") }}, {{ bits_of("position") }} AS bits
  FROM {{ pairs }} p
  WHERE pair IN (SELECT {{ pair_of("root", "item") }} FROM {{ growing }})
  GROUP BY ALL
) b

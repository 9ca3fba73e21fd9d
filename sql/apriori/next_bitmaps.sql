{# The bitmaps of a new level: a parent's, ANDed with that of the sibling that gave the last item.
   In: level (the new one), bitmaps (of the one before). Out: key, parent, item, chunk, the blocks, bits. #}
{% from "apriori/_counting.sql" import blocks_of, min_count, siblings with context %}
SELECT child.key, child.parent, child.item, a.chunk{{ blocks_of("a") }}, a.bits & b.bits AS bits
FROM {{ siblings(bitmaps) }}
JOIN {{ level }} child ON child.parent = a.key AND child.item = b.item
WHERE child.is_open AND child.hits >= {{ min_count("child.grp") }}

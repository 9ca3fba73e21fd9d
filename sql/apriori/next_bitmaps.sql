{# The bitmaps of a new level: a parent's, ANDed with that of the sibling that gave the last item.
   In: level (the new one), bitmaps (of the one before). Out: as bitmaps. #}
{% from "apriori/_counting.sql" import blocks_of, siblings with context %}
{% from "apriori/_growing.sql" import growing with context %}
SELECT child.key, child.parent, a.root, child.item, a.chunk{{ blocks_of("a") }}, a.bits & b.bits AS bits
FROM {{ siblings(bitmaps) }}
JOIN ({{ growing(level) }}) child ON child.parent = a.key AND child.item = b.item

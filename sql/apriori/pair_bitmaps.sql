{# Each frequent pair's baskets, as a bitmap for each tier of its root's slots. These bitmaps are short
   and full, and every longer itemset with that root is counted from them.
   In: pairs, held (root, item, tier, position), lengths (of tiers.sql), bitmaps. Out: as next_level.sql. #}
WITH bitmaps AS (
  SELECT root, item, {{ quotient("position", bitmaps.chunk_bits) if bitmaps.is_chunked else "0" }}::INTEGER AS chunk
    {% for tier, length in bitmaps.lengths.items() %}
    {% set position = "CASE WHEN tier = %d THEN position %% %d END" % (tier, bitmaps.chunk_bits) %}
    , {{ bitmap_of(position, [length, bitmaps.chunk_bits] | min) }} AS bits_{{ tier }}
    {% endfor %}
  FROM {{ held }}
  GROUP BY ALL
),
root_lengths AS (
  SELECT root
    {% for tier in bitmaps.lengths %}
    , max(CASE WHEN tier = {{ tier }} THEN slots END) AS slots_{{ tier }}
    {% endfor %}
  FROM {{ lengths }}
  GROUP BY root
)
SELECT p.key, p.grp, p.items, p.count, p.hits, p.parent, p.parent_hits, p.item
  {% if bitmaps.is_chunked %}
  , b.chunk, b.chunk = min(b.chunk) OVER (PARTITION BY b.root, b.item) AS is_first_chunk
  {% endif %}
  {% for tier in bitmaps.lengths %}
  , {{ shortened("b.bits_%d" % tier, "l.slots_%d - b.chunk * %d" % (tier, bitmaps.chunk_bits)) }} AS bits_{{ tier }}
  {% endfor %}
FROM bitmaps b
JOIN {{ pairs }} p ON p.root = b.root AND p.item = b.item
JOIN root_lengths l ON l.root = b.root

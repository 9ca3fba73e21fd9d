{# The baskets of each item, numbered. The item is their root: it is the rarest item of all that is
   counted in them, so only the more frequent items of these baskets matter.

   For a root in the first word, those items are one mask, and baskets with equal masks are merged.

   In: words, items, packing. Out: root, word (the root's), basket (one of those merged), tier, position. #}
{% from "apriori/_search.sql" import focus_of, weight_of with context %}
{% from "apriori/_tiers.sql" import as_slots, baskets_as_slots, position with context %}
{% from "apriori/dense/_words.sql" import flag_of, word_of with context %}
WITH roots AS (
  SELECT *, bit_or(flag) OVER (PARTITION BY word ORDER BY root ASC) AS relevant
  FROM (
    SELECT id AS root, {{ word_of("i") }} AS word, {{ flag_of("i") }} AS flag,
           rank < {{ packing.items_per_word }} AS is_in_first_word
    FROM {{ items }} i
  )
),
first_words AS (
  SELECT word, mask, {{ focus_of("w") }} AS focus, min(basket) AS basket, sum({{ weight_of("w") }})::BIGINT AS weight
  FROM {{ words }} w
  WHERE word IN (SELECT word FROM roots WHERE is_in_first_word)
  GROUP BY word, mask{{ ", focus" if "focus" in search.traits }}
),
merged AS (
  SELECT r.root, r.word, min(w.basket) AS basket, w.focus, sum(w.weight)::BIGINT AS weight
  FROM first_words w
  JOIN roots r ON r.word = w.word AND (w.mask & r.flag) <> 0
  GROUP BY r.root, r.word, w.focus, w.mask & r.relevant
),
unmerged AS (
  SELECT r.root, r.word, w.basket, {{ focus_of("w") }} AS focus, {{ weight_of("w") }}::BIGINT AS weight
  FROM {{ words }} w
  JOIN roots r ON r.word = w.word AND (w.mask & r.flag) <> 0
  WHERE NOT r.is_in_first_word
)
SELECT *, {{ position() }} AS position
FROM (
  {{ as_slots("merged", "root, word, basket") }}
  UNION ALL
  {{ baskets_as_slots("unmerged", "root, word, basket") }}
)

{# The slots that hold each pair. In: pairs, slots, words, items, packing. Out: root, item, tier, position. #}
{% from "apriori/dense/_words.sql" import flag_of, word_of with context %}
{# DuckDB's own program warns of join_first, so a macro stores the rows instead. #}
{% set fence_before, fence_after = ("MATERIALIZED ", "") if search.is_macro else ("", join_first) %}
WITH partners AS (
  SELECT p.root, p.item, {{ word_of("i") }} AS word, {{ flag_of("i") }} AS flag
  FROM {{ pairs }} p
  JOIN {{ items }} i ON i.id = p.item
),
{# The planner must not turn these joins round, which could multiply the rows. #}
wanted AS {{ fence_before }}(
  SELECT s.root, s.basket, s.tier, s.position, p.word, p.flags
  FROM {{ slots }} s
  JOIN (SELECT root, word, bit_or(flag) AS flags FROM partners GROUP BY root, word) p ON p.root = s.root
  {{ fence_after }}
),
masks AS {{ fence_before }}(
  SELECT s.root, s.tier, s.position, w.word, w.mask
  FROM wanted s
  JOIN {{ words }} w ON w.basket = s.basket AND w.word = s.word
  WHERE (w.mask & s.flags) <> 0
  {{ fence_after }}
)
SELECT p.root, p.item, m.tier, m.position
FROM masks m
JOIN partners p ON p.root = m.root AND p.word = m.word AND (m.mask & p.flag) <> 0

{# Sparse data: every two items of one basket, by joining each item with the contents of its baskets.
   In: occurrences, contents, roots (a query for the only ones wanted, or none).
   Out: pair, position (among the root's baskets), the blocks. #}
{% from "apriori/_counting.sql" import blocks_of, pair_of, same_block with context %}
SELECT {{ pair_of("root", "item") }} AS pair, position{{ blocks_of("p") }}
FROM (
  SELECT o.item AS root, {{ explode("c.items") }} AS item, o.position{{ blocks_of("o") }}
  FROM {{ occurrences }} o
  {% if roots %}
  {# A plain filter would lead the planner to turn the join round, and scatter each root's pairs. #}
  LEFT JOIN ({{ roots }}) wanted ON wanted.root = o.item
  JOIN {{ contents }} c ON c.slot = CASE WHEN wanted.root IS NOT NULL THEN o.slot END{{ same_block("o", "c") }}
  {% else %}
  JOIN {{ contents }} c ON c.slot = o.slot{{ same_block("o", "c") }}
  {% endif %}
) p
WHERE item > root

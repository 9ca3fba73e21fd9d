{# Every pair in every slot: a join of the roots with the contents of their baskets.
   In: slots, contents, radix. Out: pair, position, any tier. #}
{% from "apriori/sparse/_pairs.sql" import pair_of, tier_column with context %}
SELECT {{ pair_of("root", "item") }} AS pair, position{{ tier_column }}
FROM (
  SELECT s.root, {{ explode("c.items") }} AS item, s.tier, s.position
  FROM {{ slots }} s
  JOIN {{ contents }} c ON c.basket = s.basket
)
WHERE item < root

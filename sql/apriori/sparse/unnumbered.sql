{# Every pair in every basket. Without their positions they are three times as quick to make.
   In: contents, radix. Out: pair, any tier. #}
{% from "apriori/_tiers.sql" import baskets_as_slots with context %}
{% from "apriori/sparse/_pairs.sql" import pair_of, tier_column with context %}
SELECT {{ pair_of("root", "item") }} AS pair{{ tier_column }}
FROM (
  SELECT root, {{ explode("items") }} AS item, tier
  FROM (SELECT {{ explode("items") }} AS root, items, tier FROM ({{ baskets_as_slots(contents, "items") }}))
)
WHERE item < root

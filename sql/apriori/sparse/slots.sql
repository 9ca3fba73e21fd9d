{# The baskets of each item, numbered. The item is their root: the rarest item of all that is counted
   in them. The rows come out together by root, which keeps the count of pairs within the processor's cache.
   In: contents. Out: root, basket, tier, position. #}
{% from "apriori/_tiers.sql" import baskets_as_slots, position with context %}
SELECT *, {{ position(has_tiers=search.traits) }} AS position
FROM (SELECT {{ explode("items") }} AS root, basket, tier FROM ({{ baskets_as_slots(contents, "basket, items") }}))

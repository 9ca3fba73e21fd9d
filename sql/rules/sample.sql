{# A seeded share of some itemsets. In: itemsets, share. #}
SELECT * FROM {{ itemsets }} WHERE abs({{ hash64("items") }} % 1000000000) < {{ share * 1000000000 }}

{# A seeded share of a level's families, each with all its rows. In: level, share, seed. #}
SELECT *
FROM {{ level }}
WHERE abs({{ hash64(all_but_last("items") ~ ", " ~ seed) }} % 1000000) < {{ share * 1000000 }}

{# A seeded sample of the training rows. In: rows (numbered), shares (of each class, in millionths). #}
SELECT * {{ without(["number"]) }}
FROM {{ rows }}
WHERE abs({{ hash64("number") }} % 1000000) < {{ element(list(shares), "class + 1") }}

{# How many slots the roots of some pairs have in each tier. In: slots, pairs. Out: root, tier, slots. #}
SELECT root, tier, slots
FROM (SELECT root, tier, count(*) AS slots FROM {{ slots }} GROUP BY root, tier)
WHERE root IN (SELECT root FROM {{ pairs }})

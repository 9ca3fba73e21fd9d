{# The groups of baskets. In: baskets. Out: grp, segment, total. #}
SELECT (row_number() OVER (ORDER BY segment NULLS LAST) - 1)::INTEGER AS grp, segment, sum(weight)::BIGINT AS total
FROM {{ baskets }}
GROUP BY segment

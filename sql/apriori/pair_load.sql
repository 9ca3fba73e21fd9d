{# The pairs of frequent items within baskets, and the most items in one. In: sizes. Out: pairs, longest. #}
SELECT coalesce(sum(size * (size - 1)), 0) / 2 AS pairs, coalesce(max(size), 0) AS longest
FROM (SELECT size::DOUBLE AS size FROM {{ sizes }})

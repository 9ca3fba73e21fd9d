{# The pairs of frequent items within baskets, and the most items in one. In: contents. #}
SELECT sum(n * (n - 1) / 2), max(n)
FROM (SELECT {{ length_of("items") }}::BIGINT AS n FROM {{ contents }})

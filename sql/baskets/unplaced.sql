{# A basket with two customers, or with no time. In: timeline, lines. Out: the keys, two of its customers. #}
SELECT {{ lines.keys | join(", ") }}, customer, other_customer
FROM {{ timeline }}
WHERE customer <> other_customer OR time IS NULL
ORDER BY {{ lines.keys | join(", ") }}
LIMIT 1

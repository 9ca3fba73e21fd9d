{# The pairs of frequent items within baskets, and the most items in one. In: occurrences. #}
{% from "apriori/_counting.sql" import blocks_of with context %}
SELECT sum(n * (n - 1) / 2), max(n)
FROM (SELECT count(*) AS n FROM {{ occurrences }} o GROUP BY slot{{ blocks_of("o") }})

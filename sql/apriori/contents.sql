{# Sparse data: each basket's frequent items, once each. In: lines, items. Out: slot, the blocks, items. #}
{% from "apriori/_counting.sql" import blocks_of with context %}
{% from "apriori/_encoded.sql" import encoded with context %}
SELECT slot{{ blocks_of("l") }}, {{ set_of("item") }} AS items
FROM {{ encoded(lines, items) }} l
GROUP BY ALL

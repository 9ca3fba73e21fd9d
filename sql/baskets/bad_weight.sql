{# A basket whose weight is not one whole number. In: baskets, keys, heaviest. #}
SELECT {{ keys | join(", ") }}, weight, highest_weight, lacks_weight
FROM {{ baskets }}
WHERE lacks_weight OR weight <> highest_weight OR weight NOT BETWEEN 0 AND {{ heaviest }} OR weight % 1 <> 0
ORDER BY {{ keys | join(", ") }}
LIMIT 1

{# Numbers the items on offer. In: offers. Out: item, label. #}
SELECT (row_number() OVER (ORDER BY o.item))::INTEGER AS item, o.item AS label FROM {{ offers }} o GROUP BY o.item

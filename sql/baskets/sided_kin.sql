{# An item and its ancestor are kin only on the same side. In: items, ancestry. Out: item, ancestor. #}
SELECT below.item, above.item AS ancestor
FROM {{ ancestry }} pair
JOIN {{ items }} below ON below.product = pair.item
JOIN {{ items }} above ON above.product = pair.ancestor AND above.is_later = below.is_later

{# The rules of labelled.sql as they were, with their money. In: rules, values. #}
SELECT r.* {{ without(["id", "antecedent_items", "consequent_items", "segment"]) }}, v.value, v.upside
FROM {{ rules }} r
JOIN {{ values }} v ON v.id = r.id

{# Recommendations as users see them. In: chosen, baskets, keys, by, codes (label, code; or none). #}
SELECT {{ "b.segment AS " ~ by | name ~ ", " if by }}
       {% for key, column in keys.items() %}b.{{ key }} AS {{ column | name }}, {% endfor %}
       r.item, {{ "c.code AS item_code, " if codes }}r.confidence, r.lift, r.because
FROM {{ chosen }} r
JOIN {{ baskets }} b ON b.basket = r.basket
{% if codes %}
LEFT JOIN {{ codes }} c ON c.label = r.item
{% endif %}
ORDER BY {{ "b.segment NULLS LAST, " if by }}{% for key in keys %}b.{{ key }}, {% endfor %}r.place

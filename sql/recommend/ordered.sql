{# Recommendations as users see them. In: table, keys, by. #}
SELECT {{ "r.segment AS " ~ by | name ~ ", " if by }}{% for key, column in keys.items() %}r.{{ key }} AS {{ column | name }}, {% endfor %}
       r.item, r.confidence, r.lift, r.because
FROM {{ table }} r
ORDER BY {{ "r.segment NULLS LAST, " if by }}{% for key in keys %}r.{{ key }}, {% endfor %}r.place

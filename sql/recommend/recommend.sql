{# The first recommendations of each basket, under its key. In: rules, held, keys, by, grouped, top. #}
{% from "recommend/_matching.sql" import recommendations %}
SELECT {% for key in keys %}h.{{ key }}, {% endfor %}r.*
FROM ({{ recommendations(rules, held, by, grouped) }}) r
JOIN {{ held }} h ON h.basket = r.basket
WHERE r.place <= {{ top }}

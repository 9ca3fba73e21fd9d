{# Each basket's labels, once each. In: lines, baskets, keys, roles. Out: basket, grp, label, is_later, value. #}
{% from "recount/_baskets.sql" import same_basket %}
SELECT b.basket, b.grp, l.label, {{ "l.is_later" if "is_later" in roles else "false AS is_later" }}
       {{ ", coalesce(sum(l.value::DOUBLE), 0) AS value" if "value" in roles }}
FROM {{ lines }} l
JOIN {{ baskets }} b ON {{ same_basket("b", "l", keys, roles) }}
WHERE l.label IS NOT NULL
GROUP BY b.basket, b.grp, l.label{{ ", l.is_later" if "is_later" in roles }}

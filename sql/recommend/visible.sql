{# The lines of the baskets under test, with no label on those that are hidden. In: lines, hidden, keys, roles. #}
{% from "recount/_baskets.sql" import same_basket %}
SELECT l.* {{ without(["label"]) }},
       CASE WHEN {{ "NOT l.is_later" if "is_later" in roles else "l.name <> h.name" }} THEN l.label END AS label
FROM {{ lines }} l JOIN {{ hidden }} h ON {{ same_basket("h", "l", keys, roles) }}

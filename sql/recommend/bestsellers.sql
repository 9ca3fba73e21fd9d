{# The baskets, by weight, that hold each item that may be offered.
   In: catalogue, groups, keys, roles, named. Out: grp, label, count. #}
{% from "recommend/_labels.sql" import may_be_offered %}
{% set segment = ", segment" if "segment" in roles else "" %}
SELECT {{ "g.grp" if segment else "0 AS grp" }}, i.label, c.count
FROM (
  SELECT item{{ segment }}, sum(weight)::BIGINT AS count
  FROM (
    SELECT DISTINCT {{ keys | join(", ") }}, item{{ segment }},
           {{ "TRY_CAST(l.weight AS DOUBLE)::BIGINT" if "weight" in roles else "1" }} AS weight
    FROM {{ catalogue.lines }} l
    {{ "WHERE is_later" if "is_later" in roles }}
  )
  GROUP BY item{{ segment }}
) c
JOIN {{ catalogue.items }} i ON i.item = c.item
{% if segment %}
JOIN {{ groups }} g ON g.segment IS NOT DISTINCT FROM c.segment
{% endif %}
WHERE c.count > 0 AND {{ may_be_offered("i.label", catalogue.vocabulary, named) }}

{# Format 1 stored no bestsellers, so its single items stand in.
   In: itemsets, vocabulary, named. Out: grp, label, count. #}
{% from "recommend/_labels.sql" import may_be_offered %}
SELECT *
FROM (SELECT grp, {{ element("items", 1) }} AS label, count FROM {{ itemsets }} WHERE size = 1)
WHERE {{ may_be_offered("label", vocabulary, named) }}

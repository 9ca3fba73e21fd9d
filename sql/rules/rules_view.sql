{# Rules as users see them. In: rules, named, groups, by, measures, has_p_value. #}
{% from "rules/_measures.sql" import counts, measured %}
WITH named AS (SELECT key, items FROM {{ named }})
SELECT {{ "r.segment AS " ~ by | name ~ ", " if by }}a.items AS antecedent, c.items AS consequent, r.count::BIGINT AS count{{ measured(measures) }}{{ ", r.p_value" if has_p_value }},
       r.antecedent_count::BIGINT AS antecedent_count, r.consequent_count::BIGINT AS consequent_count, r.baskets
FROM (
  SELECT r.*, {{ "g.segment, " if by }}g.total AS baskets, {{ counts("g.total") }}
  FROM {{ rules }} r JOIN {{ groups }} g ON g.grp = r.grp
) r
JOIN named a ON a.key = r.antecedent
JOIN named c ON c.key = r.consequent

{# Rules as users see them. In: rules, named, groups, shape, measures, with_places. #}
{% from "rules/_measures.sql" import counts, measured %}
WITH named AS (SELECT * FROM {{ named }})
SELECT {{ "r.segment AS " ~ shape.by | name ~ "," if shape.by }}
       a.items AS antecedent, c.items AS consequent, r.count::BIGINT AS count{{ measured(measures) }}
       {% for extra in shape.extras %}, r.{{ extra }}{% endfor %},
       r.antecedent_count::BIGINT AS antecedent_count, r.consequent_count::BIGINT AS consequent_count, r.baskets
       {{ ", a.codes AS antecedent_code, c.codes AS consequent_code" if shape.has_codes }}
       {{ ", a.place AS antecedent_place, c.place AS consequent_place" if with_places }}
FROM (
  SELECT r.*, {{ "g.segment, " if shape.by }}g.total AS baskets, {{ counts("g.total") }}
  FROM {{ rules }} r JOIN {{ groups }} g ON g.grp = r.grp
) r
JOIN named a ON a.key = r.antecedent
JOIN named c ON c.key = r.consequent

{# The rules of format 1, whose view lacks the antecedent's count. In: rules, itemsets, groups (its parts), by. #}
{% from "rules/_measures.sql" import counts, measured %}
SELECT {{ "r.segment AS " ~ by | name ~ ", " if by }}a.items AS antecedent, c.items AS consequent,
       r.count::BIGINT AS count, r.antecedent_count::BIGINT AS antecedent_count{{ measured(["confidence", "lift"]) }}
FROM (
  SELECT r.*, {{ "g.segment, " if by }}{{ counts("g.total") }}
  FROM {{ rules }} r JOIN {{ groups }} g ON g.grp = r.grp
) r
JOIN {{ itemsets }} a ON a.key = r.antecedent
JOIN {{ itemsets }} c ON c.key = r.consequent

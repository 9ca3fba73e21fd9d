{# Rules with their counts in other baskets. In: rules, groups; whole, antecedent and consequent (their counts). #}
SELECT r.*, w.count AS count_now, a.count AS antecedent_now, w.count::DOUBLE / nullif(a.count, 0) AS confidence_now,
       w.count::DOUBLE * g.total / nullif(a.count::DOUBLE * c.count, 0) AS lift_now
FROM {{ rules }} r
JOIN {{ whole }} w ON w.id = r.id
JOIN {{ antecedent }} a ON a.id = r.id
JOIN {{ consequent }} c ON c.id = r.id
LEFT JOIN {{ groups }} g ON g.grp = r.grp

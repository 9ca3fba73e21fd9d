{# Rules with what a recount needs. In: rules, named, groups.
   Out: the rules, id, antecedent_items, consequent_items, segment. #}
SELECT r.*, {{ serial_number }} AS id, a.items AS antecedent_items, c.items AS consequent_items,
       {{ "g.segment" if "grp" in search.traits else "0" }} AS segment
FROM {{ rules }} r
JOIN {{ named }} a ON a.key = r.antecedent
JOIN {{ named }} c ON c.key = r.consequent
JOIN {{ groups }} g ON g.grp = r.grp

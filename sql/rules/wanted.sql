{# The rules of all rounds that meet the conditions that cannot prune the rounds.
   In: rounds, itemsets, groups, named, min_lift, largest_total. Out: as a round, less item. #}
{% from "rules/_conditions.sql" import at_least %}
SELECT antecedent, consequent, r.grp, size, count, antecedent_count, consequent_count
FROM ({% for round in rounds %}{{ " UNION ALL " if not loop.first }}SELECT * FROM {{ round }}{% endfor %}) r
{% if min_lift %}
JOIN {{ groups }} g ON g.grp = r.grp
 AND {{ at_least("count * total", "antecedent_count * consequent_count", min_lift, largest_total ** 2) }}
{% endif %}
{% if named.antecedent %}
WHERE antecedent IN (SELECT key FROM {{ itemsets }} WHERE {{ has_all(list(named.antecedent | sum(start=[])), "items") }})
{% endif %}

{# The rules of all rounds that meet the conditions that cannot prune the rounds.
   In: rules, consequents (itemsets), itemsets, groups, min_lift, barred (items that no antecedent may hold).
   Out: antecedent, consequent, grp, size, count, antecedent_count, consequent_count. #}
{% from "rules/_conditions.sql" import at_least %}
SELECT r.antecedent, r.consequent, r.grp, r.size, r.count, r.antecedent_count, y.count AS consequent_count
FROM {{ rules }} r
JOIN {{ consequents }} y ON y.key = r.consequent
{% if min_lift %}
JOIN {{ groups }} g ON g.grp = r.grp
 AND {{ at_least("r.count * g.total", "r.antecedent_count * y.count", min_lift, search.largest_total ** 2) }}
{% endif %}
{% if barred %}
ANTI JOIN (
  SELECT key FROM (SELECT key, {{ explode("items") }} AS id FROM {{ itemsets }}) s SEMI JOIN {{ barred }} b USING (id)
) unfit ON unfit.key = r.antecedent
{% endif %}

{# Results with a score by which the best is the highest. In: results, groups, is_rules, sort. #}
{% from "rules/_measures.sql" import counts, formulas %}
{% set is_measure = is_rules and sort in formulas %}
{% set measure = formulas[sort] if is_measure else "count" if sort == "support" else sort %}
SELECT * {{ without(["xy", "x", "y", "n"]) if is_measure }},
       coalesce({{ "-" if sort in ("p_value", "rank") }}({{ measure }})::DOUBLE, '-inf'::DOUBLE) AS score
{% if is_measure %}
FROM (SELECT r.*, {{ counts("g.total") }} FROM {{ results }} r JOIN {{ groups }} g ON g.grp = r.grp)
{% else %}
FROM {{ results }}
{% endif %}

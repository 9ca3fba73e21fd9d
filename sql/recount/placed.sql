{# Rules, each with the number of every group of baskets that it is for; -1 if its own group has none.
   In: rules, groups, is_grouped. Out: the rules, grp, segment_now. #}
{% from "recount/_baskets.sql" import same_group %}
SELECT r.*, coalesce(g.grp, -1) AS grp, g.segment AS segment_now
FROM {{ rules }} r LEFT JOIN {{ groups }} g ON {{ same_group("r", "g", is_grouped) }}

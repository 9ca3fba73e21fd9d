{# The macro apriori_recommend: what follows its name in CREATE MACRO. In: default_top. #}
{% from "macros/_arguments.sql" import after_checks, require_one_table, require_whole %}
{% from "recommend/_matching.sql" import recommendations %}
(rules, have, top := NULL) AS TABLE
WITH _sqlmine_rules AS NOT MATERIALIZED (
  SELECT antecedent, consequent, confidence, lift
  FROM query_table(CASE {{ require_whole("top", 1) }} ELSE rules END)
),
_sqlmine_checks AS (
  SELECT CASE
    {{ require_one_table("rules") }}
    WHEN typeof(have) NOT LIKE '%]' THEN error('Give the basket as a list, such as [''milk'', ''eggs''].')
    ELSE true END AS passed
),
{# Items are matched in the rules' own type. #}
_sqlmine_held AS (
  SELECT 0 AS basket,
         list_distinct(cast_to_type(have::VARCHAR[], (SELECT antecedent FROM _sqlmine_rules LIMIT 0))) AS items
  FROM _sqlmine_checks
  WHERE passed
)
SELECT item, confidence, lift, because
FROM ({{ recommendations("_sqlmine_rules", "_sqlmine_held", none, false) }})
WHERE place <= coalesce(top::BIGINT, {{ default_top }})
ORDER BY place
{{ after_checks }}

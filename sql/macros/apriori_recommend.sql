{# The macro apriori_recommend: what follows its name in CREATE MACRO. In: default_top. #}
{% from "macros/_arguments.sql" import after_checks, require_one_table, require_whole %}
{% from "recommend/_order.sql" import best_first %}
(rules, have, top := NULL) AS TABLE
WITH _sqlmine_rules AS NOT MATERIALIZED (
  SELECT antecedent, consequent, confidence, lift, antecedent_code, consequent_code, expected
  FROM (
    FROM query_table(CASE {{ require_whole("top", 1) }} ELSE rules END)
    {# Supplies the columns that not all rules have. #}
    UNION ALL BY NAME
    SELECT NULL::VARCHAR[] AS antecedent_code, NULL::VARCHAR[] AS consequent_code, NULL AS expected WHERE false
  )
),
_sqlmine_checks AS (
  SELECT CASE
    {{ require_one_table("rules") }}
    WHEN typeof(have) NOT LIKE '%]' THEN error('Give the basket as a list, such as [''milk'', ''eggs''].')
    WHEN (SELECT count(expected) FROM _sqlmine_rules) > 0
      THEN error('These rules are substitutes: items that are seldom bought together.')
    ELSE true END AS passed
),
_sqlmine_codes AS (
  SELECT unnest(list_concat(antecedent, consequent))::VARCHAR AS label,
         unnest(list_concat(antecedent_code, consequent_code)) AS code
  FROM _sqlmine_rules
  WHERE antecedent_code IS NOT NULL
),
{# Where one item's code is another's name, the name wins. #}
_sqlmine_coded AS (
  SELECT list(DISTINCT label) AS labels
  FROM _sqlmine_codes
  WHERE list_contains(have::VARCHAR[], code) AND code NOT IN (SELECT label FROM _sqlmine_codes)
),
{# Items are matched in the rules' own type. #}
_sqlmine_held AS (
  SELECT cast_to_type(list_concat(have::VARCHAR[], labels), (SELECT antecedent FROM _sqlmine_rules LIMIT 0)) AS items
  FROM _sqlmine_checks, _sqlmine_coded
  WHERE passed
),
_sqlmine_offers AS (
  SELECT *, row_number() OVER (
           ORDER BY {{ best_first("confidence", "len(consequent)", "len(antecedent)", "antecedent") }}
         ) AS rank
  FROM (
    SELECT *, unnest(consequent) AS item FROM _sqlmine_rules, _sqlmine_held WHERE {{ has_all("items", "antecedent") }}
  )
  WHERE NOT list_contains(items, item)
)
SELECT item, confidence, lift, antecedent AS because
FROM (FROM _sqlmine_offers QUALIFY rank = min(rank) OVER (PARTITION BY item))
QUALIFY row_number() OVER (ORDER BY rank) <= coalesce(top::BIGINT, {{ default_top }})
ORDER BY rank
{{ after_checks }}

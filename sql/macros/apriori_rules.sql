{# The macro apriori_rules: what follows its name in CREATE MACRO. #}
{% set salt = 0 %}
{% from "apriori/_counting.sql" import toggled with context %}
{% from "macros/_arguments.sql" import after_checks, at_least, require, require_whole %}
{% from "rules/_measures.sql" import usual %}
{% set further_checks %}
    {{ require("min_confidence", "BETWEEN 0 AND 1", "a fraction from 0 to 1") }}
    {{ require("min_lift", "BETWEEN 0 AND 1e15", "a number from 0") }}
    {{ require_whole("max_length", 2) }}
    {{ require_whole("max_consequent", 1) }}
{% endset %}
{% set named, groups, by, limit = "_sqlmine_named", "_sqlmine_groups", none, none %}
(
  source, basket_column, item_column, min_support := NULL, min_count := NULL,
  min_confidence := NULL, min_lift := NULL, max_length := NULL, max_consequent := NULL
) AS TABLE
WITH RECURSIVE
{% include "macros/_mining.sql" %},
{# Each round moves one more item to the consequent, in rising order so that each split is made once.
   That never raises the confidence, so only confident rules go on. #}
_sqlmine_rounds AS (
  SELECT key AS antecedent, 0::UBIGINT AS consequent, items, count, count AS antecedent_count, 0 AS moved, 0 AS last_moved
  FROM _sqlmine_itemsets
  UNION ALL
  SELECT x.key, {{ toggled("s.consequent", "s.item") }}, s.items, s.count, x.count, s.moved + 1, s.item
  FROM (
    SELECT *, unnest(items) AS item
    FROM _sqlmine_rounds
    WHERE moved < least(len(items) - 1, max_consequent::BIGINT)
  ) s
  JOIN _sqlmine_itemsets x ON x.key = {{ toggled("s.antecedent", "s.item") }}
  WHERE s.item > s.last_moved AND {{ at_least("s.count", "x.count", "coalesce(min_confidence::VARCHAR, '0.5')") }}
),
_sqlmine_rules AS (
  SELECT r.antecedent, r.consequent, y.grp, r.count, r.antecedent_count, y.count AS consequent_count
  FROM _sqlmine_rounds r
  JOIN _sqlmine_itemsets y ON y.key = r.consequent
  WHERE min_lift IS NULL
     OR {{ at_least("r.count * (SELECT total FROM _sqlmine_groups)", "r.antecedent_count * y.count", "min_lift") }}
),
_sqlmine_view AS (
{% with rules = "_sqlmine_rules", measures = usual, has_p_value = false %}{% include "rules/rules_view.sql" %}{% endwith %}

)
{% with view = "_sqlmine_view", columns = ["antecedent", "consequent", "count"] + usual | list, sort = "leverage", is_rules = true %}
{% include "rules/ordered.sql" %}
{% endwith %}
{{ after_checks }}

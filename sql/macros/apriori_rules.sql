{# The macro apriori_rules: what follows its name in CREATE MACRO. In: shape, and what _mining.sql takes. #}
{% from "macros/_arguments.sql" import after_checks, denominator, most_results, numerator %}
{% from "macros/_arguments.sql" import require, require_whole, too_many %}
{% from "rules/_measures.sql" import usual %}
{% set further_checks %}
    {{ require("min_confidence", "BETWEEN 0 AND 1", "a fraction from 0 to 1") }}
    {{ require("min_lift", "BETWEEN 0 AND 1e15", "a number from 0") }}
    {{ require_whole("max_length", 2) }}
    {{ require_whole("max_consequent", 1) }}
{% endset %}
{% set confidence, lift = "coalesce(min_confidence::VARCHAR, '0.5')", "coalesce(min_lift::VARCHAR, '0')" %}
{% set min_confidence = {"numerator": numerator(confidence), "denominator": denominator(confidence)} %}
{% set min_lift = {"numerator": numerator(lift), "denominator": denominator(lift)} %}
{% set named, groups, view, limit = "_sqlmine_named", "_sqlmine_groups", "_sqlmine_view", none %}
{% set itemsets = "_sqlmine_itemsets" %}
{% set wholes, consequents, followers, barred = itemsets, itemsets, none, none %}
{% set unfinished = "(FROM _sqlmine_rounds WHERE max_consequent IS NULL OR moved < max_consequent::BIGINT)" %}
(
  source, basket_column, item_column, min_support := NULL, min_count := NULL,
  min_confidence := NULL, min_lift := NULL, max_length := NULL, max_consequent := NULL, max_results := NULL
) AS TABLE
WITH RECURSIVE
{% include "macros/_mining.sql" %},
_sqlmine_rounds AS (
  FROM ({% with earlier = none %}{% include "rules/rules.sql" %}{% endwith %})
  UNION ALL
  {% set earlier %}(
    FROM {{ unfinished }}
    WHERE (
      {# The sum is the size of the next round, were all its rules confident. It may have a tenth of the limit. #}
      SELECT CASE WHEN 10 * sum((size - moved) / (moved + 1)) > {{ most_results }}
                  THEN {{ too_many("rules", "Raise min_support or min_confidence, set max_consequent or max_length") }}
                  ELSE true END
      FROM {{ unfinished }}
    )
  ){% endset %}
  FROM ({% include "rules/rules.sql" %})
),
_sqlmine_rules AS (
{% with rules = "_sqlmine_rounds" %}{% include "rules/wanted.sql" %}{% endwith %}

),
{{ view }} AS (
{% with rules = "_sqlmine_rules", measures = usual %}{% include "rules/rules_view.sql" %}{% endwith %}

)
{% include "rules/ordered.sql" %}
{{ after_checks }}

{# The macro apriori_itemsets: what follows its name in CREATE MACRO. In: shape, and what _mining.sql takes. #}
{% from "macros/_arguments.sql" import after_checks, require_whole %}
{% set further_checks = require_whole("max_length", 1) %}
{% set named, groups, view, limit = "_sqlmine_named", "_sqlmine_groups", "_sqlmine_view", none %}
(
  source, basket_column, item_column, min_support := NULL, min_count := NULL, max_length := NULL, max_results := NULL
) AS TABLE
WITH RECURSIVE
{% include "macros/_mining.sql" %},
{{ view }} AS (
{% include "rules/itemsets_view.sql" %}

)
{% include "rules/ordered.sql" %}
{{ after_checks }}

{# The macro apriori_itemsets: what follows its name in CREATE MACRO. #}
{% from "macros/_arguments.sql" import after_checks, require_whole %}
{% set further_checks = require_whole("max_length", 1) %}
{% set named, groups, by, limit = "_sqlmine_named", "_sqlmine_groups", none, none %}
(source, basket_column, item_column, min_support := NULL, min_count := NULL, max_length := NULL) AS TABLE
WITH RECURSIVE
{% include "macros/_mining.sql" %},
_sqlmine_view AS (
{% include "rules/itemsets_view.sql" %}

)
{% with view = "_sqlmine_view", columns = ["items", "size", "count", "support"], sort = "count", is_rules = false %}
{% include "rules/ordered.sql" %}
{% endwith %}
{{ after_checks }}

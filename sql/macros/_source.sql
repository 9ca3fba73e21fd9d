{# A macro's arguments, checked, and its baskets counted: the CTEs that come before the search.
   In: further_checks; the parameters source, basket_column, item_column, min_support, min_count.
   Out: _sqlmine_checks, _sqlmine_lines, _sqlmine_groups (with least_count), _sqlmine_tally. #}
{% from "macros/_arguments.sql" import denominator, numerator, require, require_one_table, require_whole %}
_sqlmine_source AS NOT MATERIALIZED (
  SELECT basket_column AS _sqlmine_basket, item_column AS _sqlmine_item
  FROM query_table(CASE
    WHEN (min_support IS NULL) = (min_count IS NULL) THEN error('Give either min_support or min_count.')
    {{ require("min_support", "BETWEEN 1e-300 AND 1",
               "a fraction above 0 and up to 1 (min_count is a number of baskets)") }}
    {{ require_whole("min_count", 1) }}
    {{ require_whole("max_results", 1) }}
    {{ further_checks }}
    ELSE source END)
),
_sqlmine_checks AS MATERIALIZED (
  SELECT CASE
    {{ require_one_table("source") }}
    WHEN _sqlmine_has_constant THEN error('Name the basket and item columns without single quotes.')
    WHEN _sqlmine_item_type LIKE '%]' THEN error('The item column holds lists. Unnest it in a view first.')
    ELSE true END AS passed
  FROM (
    {# A column is NULL in a row of NULLs, and a string is not. #}
    SELECT typeof(item_column) AS _sqlmine_item_type,
           {% for column in ["basket_column", "item_column"] %}
           {{ "OR" if not loop.first }} (typeof({{ column }}) = 'VARCHAR' AND {{ column }}::VARCHAR <> '')
           {% endfor %}
           AS _sqlmine_has_constant
    FROM (SELECT 1 AS _sqlmine_row) LEFT JOIN (FROM query_table(source) LIMIT 0) ON true
  )
),
_sqlmine_lines AS MATERIALIZED (
  SELECT _sqlmine_basket AS basket, _sqlmine_item AS item FROM _sqlmine_source WHERE _sqlmine_basket IS NOT NULL
),
_sqlmine_groups AS MATERIALIZED (
  {% set share_of_total = "(%s * total + %s - 1) // %s" % (
       numerator("min_support"), denominator("min_support"), denominator("min_support")) %}
  SELECT 0 AS grp, total, CASE
    WHEN total > {{ search.largest_total }} THEN error('A macro mines up to 2 billion baskets. Use the program.')
    WHEN passed THEN greatest(1, coalesce(min_count::BIGINT, {{ share_of_total }}))::BIGINT
  END AS least_count
  FROM (SELECT count(DISTINCT basket) AS total FROM _sqlmine_lines), _sqlmine_checks
),
_sqlmine_tally AS MATERIALIZED (
  SELECT 0 AS grp, item, item AS label, count(*) AS hits
  FROM _sqlmine_lines
  GROUP BY item
  {# An empty item is none. As an aggregate, this is tested once an item, not once a line. #}
  HAVING length({{ stripped("first(item)::VARCHAR") }}) > 0
)

{# Apriori in one query: the steps of sql/apriori for sparse data, as the CTEs of a WITH RECURSIVE.
   In: further_checks; the parameters source, basket_column, item_column, min_support, min_count, max_length.
   Out: _sqlmine_itemsets (key, grp, items, size, count), _sqlmine_named, _sqlmine_groups. #}
{% set blocks, salt, width, radix = [], 0, 512, 2 ** 31 %}
{% set min_counts = ["(SELECT least_count FROM _sqlmine_groups)"] %}
{% set lines, items, contents = "_sqlmine_lines", "_sqlmine_items", "_sqlmine_contents" %}
{% set occurrences, pairs = "_sqlmine_occurrences", "_sqlmine_pairs" %}
{% from "apriori/_counting.sql" import siblings, toggled with context %}
{% from "macros/_arguments.sql" import denominator, numerator, require, require_one_table, require_whole %}
_sqlmine_source AS NOT MATERIALIZED (
  SELECT basket_column AS _sqlmine_basket, item_column AS _sqlmine_item
  FROM query_table(CASE
    WHEN (min_support IS NULL) = (min_count IS NULL) THEN error('Give either min_support or min_count.')
    {{ require("min_support", "BETWEEN 1e-300 AND 1", "a fraction above 0 and up to 1 (min_count is a number of baskets)") }}
    {{ require_whole("min_count", 1) }}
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
{{ lines }} AS MATERIALIZED (
  SELECT _sqlmine_basket AS slot, _sqlmine_item AS item FROM _sqlmine_source WHERE _sqlmine_basket IS NOT NULL
),
_sqlmine_groups AS MATERIALIZED (
  SELECT 0 AS grp, total, CASE WHEN passed THEN greatest(1, coalesce(
           min_count::BIGINT,
           ({{ numerator("min_support") }} * total + {{ denominator("min_support") }} - 1) // {{ denominator("min_support") }}
         ))::BIGINT END AS least_count
  FROM (SELECT count(DISTINCT slot) AS total FROM {{ lines }}), _sqlmine_checks
),
_sqlmine_tally AS MATERIALIZED (
  SELECT 0 AS grp, item, item AS label, count(*) AS hits
  FROM {{ lines }}
  GROUP BY item
  {# An empty item is none. As an aggregate, this is tested once an item, not once a line. #}
  HAVING length({{ stripped("first(item)::VARCHAR") }}) > 0
),
{{ items }} AS MATERIALIZED (
{% with tally = "_sqlmine_tally" %}{% include "apriori/items.sql" %}{% endwith %}

),
{{ contents }} AS MATERIALIZED (
{% include "apriori/contents.sql" %}

),
{{ occurrences }} AS MATERIALIZED (
{% include "apriori/occurrences.sql" %}

),
_sqlmine_singles AS MATERIALIZED (
{% with source = occurrences, n = "1" %}{% include "apriori/first_level.sql" %}{% endwith %}

),
{{ pairs }} AS MATERIALIZED (
  FROM ({% with roots = none %}{% include "apriori/pairs.sql" %}{% endwith %})
  WHERE max_length::BIGINT IS DISTINCT FROM 1
),
_sqlmine_frequent_pairs AS MATERIALIZED (
  SELECT {{ toggled("c.parent", "c.item") }} AS key, c.parent, s.item AS root, c.item, c.count
  FROM ({% with sieve = none %}{% include "apriori/count_pairs.sql" %}{% endwith %}) c
  JOIN _sqlmine_singles s ON s.key = c.parent
),
{# Each round joins the last level's siblings, counts them, and keeps the bitmaps of the frequent ones. #}
_sqlmine_levels AS (
  SELECT b.key, b.parent, b.item, b.chunk, b.bits, [p.root, p.item] AS items, p.count
  FROM ({% with growing = "_sqlmine_frequent_pairs" %}{% include "apriori/pair_bitmaps.sql" %}{% endwith %}) b
  JOIN _sqlmine_frequent_pairs p ON p.key = b.key
  UNION ALL
  {% set bitmaps = "(FROM _sqlmine_levels WHERE max_length IS NULL OR len(items) < max_length::BIGINT)" %}
  SELECT {{ toggled("a.key", "b.item") }}, a.key, b.item, a.chunk, a.bits & b.bits, list_append(a.items, b.item), child.count
  FROM {{ siblings(bitmaps) }}
  JOIN ({% with size = none %}{% include "apriori/count_candidates.sql" %}{% endwith %}) child
    ON child.parent = a.key AND child.item = b.item
),
_sqlmine_itemsets AS MATERIALIZED (
  SELECT key, 0 AS grp, first(items) AS items, len(first(items)) AS size,
         CASE WHEN min(parent) = max(parent) THEN first(count)
              ELSE error('Two itemsets drew the same 64-bit key, a rare accident. Use the sqlmine program.') END AS count
  FROM (
    SELECT key, parent, items, count FROM _sqlmine_singles
    UNION ALL
    SELECT key, parent, items, count FROM _sqlmine_levels
  )
  GROUP BY key
),
_sqlmine_named AS (
{% with itemsets = "_sqlmine_itemsets", keys = none %}{% include "rules/named.sql" %}{% endwith %}

)

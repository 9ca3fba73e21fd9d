{# How a taxonomy fits the items. In: meanings.
   Out: items, items with a parent, an item that is spelt like a group. #}
WITH clashes AS (
  SELECT item FROM {{ meanings }} GROUP BY item HAVING bool_or(is_own) AND bool_or(NOT is_own)
)
SELECT count(DISTINCT spelling),
       count(DISTINCT CASE WHEN NOT is_own THEN spelling END),
       (SELECT min(item) FROM clashes)
FROM {{ meanings }}

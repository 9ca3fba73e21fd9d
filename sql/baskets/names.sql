{# Label each item with its most frequent name, and its code too where that name is not its alone.
   In: lines, items. Out: item, label, lines. #}
WITH names AS (
  SELECT item, name, row_number() OVER (PARTITION BY item ORDER BY sum(n) DESC, name) AS rank
  FROM (
    SELECT item, trim(name::STRING) AS name, n
    FROM (SELECT item, name, count(*) AS n FROM {{ lines }} GROUP BY item, name)
  )
  WHERE name <> ''
  GROUP BY item, name
),
named AS (
  SELECT i.item, coalesce(names.name, i.item::STRING) AS name, i.lines
  FROM {{ items }} i
  LEFT JOIN names ON names.item = i.item AND names.rank = 1
)
SELECT item,
       CASE WHEN count(*) OVER (PARTITION BY name) > 1 THEN name || ' (' || item::STRING || ')' ELSE name END AS label,
       lines
FROM named

{# Label each item with its most frequent name, and its code too where that name is not its alone.
   In: lines, items, meanings. Out: as baskets/items. #}
WITH written AS (
  SELECT {{ "m.item" if meanings else "l.item" }}, trim(l.name::STRING) AS name, l.n
  FROM (SELECT item, name, count(*) AS n FROM {{ lines }} GROUP BY item, name) l
  {% if meanings %}
  JOIN {{ meanings }} m ON m.spelling = l.item AND m.is_own
  {% endif %}
),
names AS (
  SELECT item, name, row_number() OVER (PARTITION BY item ORDER BY sum(n) DESC, name) AS rank
  FROM written
  {# Without the count in it, DuckDB would trim every line before it groups them. #}
  WHERE CASE WHEN n > 0 THEN name <> '' END
  GROUP BY item, name
),
named AS (
  SELECT i.*, coalesce(names.name, i.item::STRING) AS name
  FROM {{ items }} i
  LEFT JOIN names ON names.item = i.item AND names.rank = 1
)
SELECT item,
       CASE WHEN count(*) OVER (PARTITION BY name) > 1 AND NOT is_group
            THEN name || ' (' || item::STRING || ')' ELSE name END AS label,
       code, is_group, is_later, lines
FROM named

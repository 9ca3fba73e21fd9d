{# Where to cut a number column into ranges of about as many rows each; nowhere if it has few values.
   In: source, column, type, bins, few. Out: the value that starts each range after the first, its text. #}
{% from "baskets/_cells.sql" import written %}
WITH spread AS (
  SELECT value, text, count(*) OVER () AS distinct_values,
         floor((sum(n) OVER (ORDER BY value) - n) * {{ bins }} / sum(n) OVER ()) AS bin
  FROM (
    SELECT {{ column.sql }} AS value, min({{ written(column, type) }}) AS text, count(*) AS n
    FROM {{ source }} WHERE {{ column.sql }} IS NOT NULL GROUP BY 1
  )
)
SELECT min(value), min_by(text, value)
FROM spread
{# The greatest value may fill so many rows that no later range could start. #}
WHERE distinct_values > {{ few }}
  AND (bin > 0 OR (value = (SELECT max(value) FROM spread) AND bin = 0))
GROUP BY bin
ORDER BY bin

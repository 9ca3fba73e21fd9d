{# Two spellings of one number, for each column that has such. In: source, readings (column: Reading).
   Out: the column's index, and the spellings. #}
{% from "sources/_spelling.sql" import digits %}
{% set styles = readings.values() | map(attribute="style") | map("text") %}
WITH cells AS (
  SELECT DISTINCT {{ explode_numbered(list(readings | map("name")), "place", "written") }} FROM {{ source }}
), numbers AS (
  SELECT place, trim(written) AS written, TRY_CAST(
    CASE {{ list(styles) }}[place + 1]
      WHEN 'comma' THEN {{ digits("written", "comma") }}
      ELSE {{ digits("written", "grouped") }}
    END AS DOUBLE
  ) AS number
  FROM cells
)
SELECT DISTINCT ON (place) place, min(written), max(written)
FROM numbers
WHERE isfinite(number)
GROUP BY place, number
HAVING min(written) <> max(written)
ORDER BY place, number

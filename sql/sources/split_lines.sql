{# A basket a line becomes a row for each item. A line of nothing but separators is no basket.
   In: lines, separator. Out: basket, item, as text. #}
SELECT basket::VARCHAR AS basket, item
FROM (
  SELECT basket, unnest(string_split(items, {{ separator | text }})) AS item
  FROM (
    SELECT row_number() OVER () AS basket, items
    FROM {{ lines }}
    WHERE regexp_matches(items, '[^\s\pZ\x{{ "{%x}" % separator_code }}]')
  )
)
WHERE CASE WHEN item >= '!' AND item < '~' THEN true ELSE regexp_matches(item, '[^\s\pZ]') END

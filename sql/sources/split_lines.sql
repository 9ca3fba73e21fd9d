{# A basket a line becomes a row for each item. In: lines, separator. Out: basket, item, as text. #}
SELECT basket::VARCHAR AS basket, unnest(string_split(items, {{ separator | text }})) AS item
FROM (SELECT row_number() OVER () AS basket, items FROM {{ lines }})

{# The different values of text columns that another source might give a type: truths, numbers and times.
   In: source, columns. Out: the column's index, value. #}
SELECT place, value
FROM (
  SELECT DISTINCT place, value
  FROM (SELECT {{ explode_numbered(list(columns), "place", "value") }} FROM {{ source }})
)
WHERE {{ matches("value", "(?i:true|false)|-?\\d[-+.:eET\\d ]*") }}

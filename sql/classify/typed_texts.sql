{# The different values of text columns that another source might give a type: truths, numbers and times.
   In: source, columns (by index). Out: the column's index, value. #}
{% from "classify/_categories.sql" import value_counts %}
SELECT feature, value
FROM ({{ value_counts(source, columns) }})
{# Mentioning the count keeps the pattern from being tried on every row. #}
WHERE CASE WHEN n > 0 THEN {{ matches("value", "(?i:true|false)|-?\\d[-+.:eET\\d ]*") }} END

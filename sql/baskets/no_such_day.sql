{# Text that is spelt like a date and is none, such as 31 February. In: source, column, time (its conversion). #}
SELECT {{ column | name }}
FROM (SELECT {{ column | name }}, count(*) AS {{ (column ~ " rows") | name }} FROM {{ source }} GROUP BY 1)
{# The count keeps DuckDB from converting every row, and of what is no date only a missing value has no digit. #}
WHERE CASE WHEN {{ (column ~ " rows") | name }} > 0
           THEN {{ time }} IS NULL AND {{ matches(column | name ~ "::STRING", "(?s).*\\d.*") }} END
ORDER BY 1
LIMIT 1

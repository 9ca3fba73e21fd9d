{# A value that would not survive a change of type. In: rows, column, given, wanted. #}
SELECT {{ column | name }}
FROM {{ rows }}
WHERE TRY_CAST(TRY_CAST({{ column | name }} AS {{ wanted }}) AS {{ given }}) IS DISTINCT FROM {{ column | name }}
LIMIT 1

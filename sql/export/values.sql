{# Rows from Python, in order. In: columns (name: type), rows. #}
SELECT
{% for column, type in columns.items() %}
  v{{ loop.index }}::{{ type }} AS {{ column | name }}{{ "," if not loop.last }}
{% endfor %}
FROM (VALUES
{% for row in rows or [[none] * columns | length] %}
  ({{ loop.index }}{% for value in row %}, {{ "NULL" if value is none else value | text }}{% endfor %})
  {{- "," if not loop.last }}
{% endfor %}
) AS given (place{% for column in columns %}, v{{ loop.index }}{% endfor %})
WHERE given.place <= {{ rows | length }}
ORDER BY given.place

{# Columns from NumPy. In: rows, widths (for each column; none unless it holds vectors), type. #}
SELECT
{% for column, width in widths.items() %}
  {{ as_vector(column, type, width) if width else column }} AS {{ column }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ rows }}

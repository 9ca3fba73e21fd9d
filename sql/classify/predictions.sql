{# The input's rows in order, with their predictions. In: predictions, limit. #}
{% set inputs = predictions.inputs %}
SELECT
{% for column in inputs.columns %}
  i.{{ column | name }},
{% else %}
  i.* {{ without([inputs.number]) }},
{% endfor %}
{% for column, value in predictions.added.items() %}
  {{ value }} AS {{ column | name }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ inputs.table }} i
JOIN {{ predictions.scores }} s ON s.number = i.{{ inputs.number }}
LEFT JOIN {{ predictions.class_table }} c ON c.class = s.class
{% if limit is not none and serial_has_no_gaps %}
WHERE i.{{ inputs.number }} < {{ limit }}
{% endif %}
ORDER BY i.{{ inputs.number }}
{{ "LIMIT " ~ limit if limit is not none }}

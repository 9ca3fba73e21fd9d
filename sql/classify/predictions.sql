{# The input's rows in order, with their predictions.
   In: inputs, number, passed (the input's columns), scores, classes, added (new name: column of scores), limit. #}
SELECT {{ passed }}, c.label AS {{ added.keys() | first | name }}
{% for column, score in added.items() %}
  {% if not loop.first %}
  , s.{{ score }} AS {{ column | name }}
  {% endif %}
{% endfor %}
FROM {{ inputs }} i
JOIN {{ scores }} s ON s.number = i.{{ number }}
LEFT JOIN {{ classes }} c ON c.class = s.class
{% if limit is not none and serial_has_no_gaps %}
WHERE i.{{ number }} < {{ limit }}
{% endif %}
ORDER BY i.{{ number }}
{{ "LIMIT " ~ limit if limit is not none }}

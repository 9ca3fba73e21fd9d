{# The labelled rows of a test source, in the shape that leave-one-out gives.
   In: predictions, label (an expression), numbers (spelling, class), classes (how many).
   Out: actual, class, p0, p1, ..., n. #}
{% set inputs = predictions.inputs %}
SELECT k.class AS actual, s.class{% for c in range(classes) %}, s.p{{ c }}{% endfor %}, 1 AS n
FROM (SELECT {{ inputs.number }}, ({{ label }})::STRING AS spelling FROM {{ inputs.table }}) i
JOIN {{ predictions.scores }} s ON s.number = i.{{ inputs.number }}
JOIN {{ numbers }} k ON k.spelling = i.spelling

{# How many rows of each actual label got each class.
   In: predictions, label (an expression). Out: the label, its text, the predicted class or NULL, rows. #}
{% set inputs = predictions.inputs %}
WITH tally AS (
  SELECT i.actual, nullif(s.class, -1) AS predicted, count(*) AS n
  FROM (SELECT {{ inputs.number }}, {{ label }} AS actual FROM {{ inputs.table }}) i
  JOIN {{ predictions.scores }} s ON s.number = i.{{ inputs.number }}
  GROUP BY 1, 2
)
SELECT actual, actual::STRING AS spelling, predicted, n FROM tally

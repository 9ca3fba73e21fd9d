{# In: inputs, number, label, scores. Out: the true label, the predicted class, rows. #}
SELECT i.{{ label | name }}, nullif(s.class, -1), count(*)
FROM {{ inputs }} i
JOIN {{ scores }} s ON s.number = i.{{ number }}
GROUP BY 1, 2

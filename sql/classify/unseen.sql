{# The categories of new rows that training never saw. In: rows, columns (by index), known (feature, value).
   Out: feature, its rows with such a value, how many such values, and the commonest. #}
{% from "classify/_categories.sql" import value_counts %}
SELECT feature, sum(n), count(*), min(CASE WHEN place = 1 THEN value END)
FROM (
  SELECT given.*, row_number() OVER (PARTITION BY given.feature ORDER BY given.n DESC, given.value) AS place
  FROM ({{ value_counts(rows, columns) }}) given
  ANTI JOIN {{ known }} known ON known.feature = given.feature AND known.value = given.value
  WHERE given.value IS NOT NULL
)
GROUP BY feature
ORDER BY 2 DESC, feature

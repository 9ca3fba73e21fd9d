{# One feature's log likelihoods, with a column for each of some classes.
   In: likelihoods, feature (index), classes (numbers), blocks. Out: value, and l_c for each class c. #}
SELECT value
{% for c in classes %}
  , max(CASE WHEN block = {{ c // blocks.width }} THEN l_{{ c % blocks.width }} END) AS l_{{ c }}
{% endfor %}
FROM {{ likelihoods }}
WHERE feature = {{ feature }}
GROUP BY value

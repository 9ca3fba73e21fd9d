{# The cohorts that hold each itemset. In: itemsets, words; with any words, tests and cohorts. Out: itemset, cohort. #}
SELECT itemset, itemset AS cohort FROM {{ itemsets }}
{% if words %}
UNION ALL
SELECT t.itemset, c.cohort
FROM {{ tests }} t
JOIN {{ cohorts }} c ON c.root = t.root
  {% for word in range(words) %}
  AND (c.word_{{ word }} & t.word_{{ word }}) = t.word_{{ word }}
  {% endfor %}
{% endif %}

{# A root's baskets with one signature hold the same itemsets. They are numbered below 0, apart from itemsets.
   In: signed, words. Out: cohort, root, the signature. #}
{% from "recount/_signatures.sql" import word_columns %}
SELECT -1 - {{ serial_number }} AS cohort, root{{ word_columns(words) }}
FROM {{ signed }}
GROUP BY root{{ word_columns(words) }}

{# What each item of the source stands for: itself, or its most frequent spelling, and its groups.
   In: items, merges_case, ancestry. Out: spelling (as in the source), item (text), is_own. #}
{% set fold = "lower" if merges_case else "" %}
SELECT item AS spelling,
       first_value(item::STRING) OVER (
         PARTITION BY {{ fold }}(item::STRING) ORDER BY lines DESC, item::STRING
       ) AS item,
       true AS is_own
FROM {{ items }}
{% if ancestry %}
UNION
SELECT i.item, a.ancestor, false
FROM {{ items }} i
JOIN {{ ancestry }} a ON {{ fold }}(a.item) = {{ fold }}({{ composed("trim(i.item::STRING)") }})
WHERE NOT a.is_group
{% endif %}

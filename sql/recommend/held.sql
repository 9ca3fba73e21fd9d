{# What each basket holds, in the rules' own words: names, merged spellings and groups.
   In: lines, vocabulary, ignore_case, keys, grouped. Out: the keys, segment, basket, items. #}
{% set fold = "lower" if ignore_case else "" %}
{% set columns = (keys | list) + (["segment"] if grouped else []) %}
SELECT *, {{ serial_number }} AS basket
FROM (
  SELECT {% for column in columns %}{{ column }}, {% endfor %}array_agg(label) AS items
  FROM {{ lines }} l
  JOIN {{ vocabulary }} v ON {{ fold }}(v.spelling) = {{ fold }}(l.item::STRING)
  {{ "GROUP BY " ~ columns | join(", ") if columns }}
)

{# The best rules or itemsets by a measure. The groups up to last_group, if one is given, take turns.
   In: view, columns, by, sizes (see groups.sql), last_group, measure, is_lowest_best, is_rules, limit.
   Out: the columns; with by, group_number. #}
{% set order %}
  {{ measure }} {{ "ASC" if is_lowest_best else "DESC" }} NULLS LAST, count DESC,
  {{ "confidence DESC, antecedent ASC, consequent ASC" if is_rules else "items ASC" }}
{% endset %}
SELECT {{ columns | join(", ") }}{{ ", group_number" if by }}
{% if by %}
FROM (
  SELECT {% for column in columns %}r.{{ column }}, {% endfor %}g.number AS group_number
  FROM {{ view }} r JOIN {{ sizes }} g ON r.{{ by | name }} IS NOT DISTINCT FROM g.segment
)
{% else %}
FROM {{ view }}
{% endif %}
{% if last_group is none %}
ORDER BY {{ order }}{{ ", group_number ASC" if by }}
{% else %}
WHERE group_number <= {{ last_group }}
ORDER BY row_number() OVER (PARTITION BY group_number ORDER BY {{ order }}) ASC, group_number ASC
{% endif %}
LIMIT {{ limit }}

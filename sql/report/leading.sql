{# The best rules or itemsets by a measure. The groups up to last_group, if one is given, take turns.
   In: view, columns, by, sizes (see groups.sql), last_group, measure, is_lowest_best, is_rules, limit.
   Out: the columns; with by, group_number. #}
{% set order %}
  {{ measure }} {{ "ASC" if is_lowest_best else "DESC" }} NULLS LAST, count DESC,
  {{ "confidence DESC, antecedent ASC, consequent ASC" if is_rules else "items ASC" }}
{% endset %}
{% set results %}
  {% if by %}
  SELECT {% for column in columns %}r.{{ column }}, {% endfor %}g.number AS group_number
  FROM {{ view }} r JOIN {{ sizes }} g ON r.{{ by | name }} IS NOT DISTINCT FROM g.segment
  {% else %}
  SELECT * FROM {{ view }}
  {% endif %}
{% endset %}
SELECT {{ columns | join(", ") }}{{ ", group_number" if by }}
{% if last_group is none %}
FROM ({{ results }})
ORDER BY {{ order }}{{ ", group_number ASC" if by }}
{% else %}
FROM (
  SELECT *, row_number() OVER (PARTITION BY group_number ORDER BY {{ order }}) AS turn
  FROM ({{ results }})
  WHERE group_number <= {{ last_group }}
)
ORDER BY turn ASC, group_number ASC
{% endif %}
LIMIT {{ limit }}

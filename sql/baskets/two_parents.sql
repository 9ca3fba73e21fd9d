{# An item that a taxonomy puts in two groups of one level. In: placed, levels. Out: the item, both groups. #}
SELECT item, one, other
FROM (
  {% for level in range(1, levels + 1) %}
  {{ "UNION ALL" if not loop.first }}
  SELECT item, {{ level }} AS level,
         level_{{ level }} || '{{ "*" * level }}' AS one, other_{{ level }} || '{{ "*" * level }}' AS other
  FROM {{ placed }}
  WHERE level_{{ level }} <> other_{{ level }}
  {% endfor %}
)
ORDER BY level, item
LIMIT 1

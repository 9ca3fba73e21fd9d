{# A taxonomy as pairs. A group is shown with a * for each level up.
   In: taxonomy, columns. Out: item, level, ancestor, ancestor_level. #}
{% macro member(level) -%}
  nullif({{ composed("trim(" ~ columns[level] | name ~ "::STRING)") }}, '') || '{{ "*" * level }}'
{%- endmacro %}
SELECT DISTINCT *
FROM (
  {% set union = joiner("UNION ALL") %}
  {% for level in range(columns | length) %}
  {% for above in range(level + 1, columns | length) %}
  {{ union() }}
  SELECT {{ member(level) }} AS item, {{ level }} AS level, {{ member(above) }} AS ancestor, {{ above }} AS ancestor_level
  FROM {{ taxonomy }}
  {% endfor %}
  {% endfor %}
)
WHERE item IS NOT NULL AND ancestor IS NOT NULL

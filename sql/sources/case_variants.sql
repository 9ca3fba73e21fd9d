{# Two values that differ only in letter case or in the kind of a space, if there are any. In: source, column. #}
{% from "sources/_spelling.sql" import thin_spaces %}
SELECT min({{ column }}::STRING), max({{ column }}::STRING)
FROM {{ source }}
GROUP BY lower(
  {% for space in thin_spaces %}replace({% endfor %}{{ column }}::STRING
  {% for space in thin_spaces %}, '{{ space }}', ' '){% endfor %}

)
HAVING min({{ column }}::STRING) <> max({{ column }}::STRING)
ORDER BY 1
LIMIT 1

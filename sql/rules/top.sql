{# Each group's k most frequent results; ties go to the shorter, then by items.
   In: contenders, columns, named, sides (the columns that hold keys), k. #}
WITH named AS ({{ named.query }})
SELECT {{ columns | join(", ") }}
FROM (
  SELECT r.*, row_number() OVER (
           PARTITION BY r.grp ORDER BY r.count DESC, r.size{% for side in sides %}, {{ side }}_side.items{% endfor %}
         ) AS rank
  FROM {{ contenders }} r
  {% for side in sides %}
  JOIN named {{ side }}_side ON {{ side }}_side.key = r.{{ side }}
  {% endfor %}
)
WHERE rank <= {{ k }}

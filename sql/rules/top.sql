{# Each group's k best results; the last ties are decided by items.
   In: contenders, named, sides (the columns that hold keys), k. #}
SELECT * {{ without(["score", "tie", "position"]) }}
FROM (
  SELECT r.*, row_number() OVER (
           PARTITION BY r.grp
           ORDER BY r.score DESC, r.tie DESC{% for side in sides %}, {{ side }}_side.place{% endfor %}
         ) AS position
  FROM {{ contenders }} r
  {% for side in sides %}
  JOIN {{ named }} {{ side }}_side ON {{ side }}_side.key = r.{{ side }}
  {% endfor %}
)
WHERE position <= {{ k }}

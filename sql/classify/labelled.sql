{# The training rows that have a label. In: training, numbered. Out: number, class, f0, f1, ... #}
SELECT {{ "s.number, " if numbered }}c.class{% for feature in training.features %}, s.f{{ loop.index0 }}{% endfor %}

FROM (
  SELECT {{ serial_number ~ " AS number, " if numbered }}{{ training.label_sql }} AS spelling
  {% for feature in training.features %}
    , {{ feature.sql }} AS f{{ loop.index0 }}
  {% endfor %}
  FROM {{ training.data }}
) s
JOIN {{ training.classes }} c ON c.spelling = s.spelling

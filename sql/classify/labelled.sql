{# The training rows that have a label. In: training, features (by index), numbered. Out: number, class, f0, f1, ... #}
SELECT {{ "s.number, " if numbered }}c.class{% for index in features %}, s.f{{ index }}{% endfor %}

FROM (
  SELECT {{ serial_number ~ " AS number, " if numbered }}{{ training.label_sql }} AS spelling
  {% for index, feature in features.items() %}
    , {{ feature.sql }} AS f{{ index }}
  {% endfor %}
  FROM {{ training.data }}
) s
JOIN {{ training.classes }} c ON c.spelling = s.spelling
